"""Python's collector and the system's allocator, set for a server whose visitors come and go."""

from __future__ import annotations

import ctypes
import gc
import platform
import threading
from collections.abc import Callable
from functools import cache
from itertools import count

_SECONDS_TO_LET_GO = 3  # By then cancelled work has stopped, and no tab shows the old data.
_OLDEST_GENERATION = 2
_PAGES_A_COLLECTION = 5
_departures = count(1)


@cache
def tune_collector() -> None:
    """A page is tens of thousands of objects that stay: looking for garbage after every 700 finds none."""
    gc.set_threshold(50_000, 10, 10)
    gc.callbacks.append(_after_collecting)


def note_departure() -> None:
    """Panel collects only once nobody has left for a while. Each collection halts a class for a second."""
    if next(_departures) % _PAGES_A_COLLECTION == 0:
        _soon(gc.collect)


def release_soon() -> None:
    """Give the memory of data that are being replaced back to the system."""
    _soon(_release)


def _soon(action: Callable[[], object]) -> None:
    timer = threading.Timer(_SECONDS_TO_LET_GO, action)
    timer.daemon = True
    timer.start()


def _after_collecting(phase: str, info: dict[str, int]) -> None:
    if phase == "stop" and info["generation"] == _OLDEST_GENERATION:
        _release()


def _release() -> None:
    if platform.libc_ver()[0] == "glibc":  # It keeps freed pages until it is told to give them back.
        ctypes.CDLL(None).malloc_trim(0)
