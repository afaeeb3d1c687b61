"""Python's collector and the system's allocator, set for a server whose visitors come and go."""

from __future__ import annotations

import ctypes
import gc
import platform
import threading
from functools import cache

_SECONDS_TO_LET_GO = 3  # By then cancelled work has stopped, and no tab shows the old data.
_OLDEST_GENERATION = 2
_due = threading.Lock()


@cache
def tune_collector() -> None:
    """A page is tens of thousands of objects that stay: looking for garbage after every 700 finds none."""
    gc.set_threshold(50_000, 10, 10)
    if platform.libc_ver()[0] == "glibc":  # It keeps freed pages until it is told to give them back.
        gc.callbacks.append(_give_back)


def _give_back(phase: str, info: dict[str, int]) -> None:
    if phase == "stop" and info["generation"] == _OLDEST_GENERATION:
        ctypes.CDLL(None).malloc_trim(0)


def collect_soon() -> None:
    """Calls that come together share one collection, as it halts every page. Panel collects after a visit."""
    if _due.acquire(blocking=False):
        timer = threading.Timer(_SECONDS_TO_LET_GO, _collect)
        timer.daemon = True
        timer.start()


def _collect() -> None:
    _due.release()
    gc.collect()
