"""Python's collector and the system's allocator, set for a server whose visitors come and go."""

from __future__ import annotations

import ctypes
import gc
import platform
import threading

_SECONDS_TO_LET_GO = 3  # By then cancelled work has stopped, and no tab shows the old data.
_due = threading.Lock()


def collect_seldom() -> None:
    """A page is tens of thousands of objects that stay: looking for garbage after every 700 finds none."""
    gc.set_threshold(50_000, 10, 10)


def release_soon() -> None:
    """Give freed memory back to the system. Calls that come together share one collection."""
    if _due.acquire(blocking=False):
        timer = threading.Timer(_SECONDS_TO_LET_GO, _release)
        timer.daemon = True
        timer.start()


def _release() -> None:
    _due.release()
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # It keeps freed pages until it is told to give them back.
        ctypes.CDLL(None).malloc_trim(0)
