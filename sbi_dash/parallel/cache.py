"""Where the cache folder is, and how much it may hold."""

from __future__ import annotations

import errno
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from sbi_dash.caps import cap, variable_of


def cache_root() -> Path:
    return Path(os.environ.get("SBI_DASH_CACHE") or user_cache_path("sbi-dash"))


def max_cache_bytes() -> float:
    return cap("cache bytes", 1e9)


def check_cache_room() -> None:
    """A cache folder at its cap counts as a full disk. No table is deleted to make room."""
    used = 0
    for kind in ("tables", "unfinished"):
        with suppress(FileNotFoundError):  # Another job has just finished.
            used += sum(path.stat().st_size for path in (cache_root() / kind).rglob("*.npz"))
    if used >= max_cache_bytes():
        raise OSError(errno.EDQUOT, f"It has reached {variable_of('cache bytes')}")
