"""Tasks whose results are kept on disk until all are done, so that an interrupted job resumes."""

from __future__ import annotations

import errno
import hashlib
import os
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from sbi_dash import __version__
from sbi_dash.caps import cap, variable_of
from sbi_dash.parallel.tasks import Task, run_tasks
from sbi_dash.parallel.workers import Workers
from sbi_dash.progress import Progress

Arrays = dict[str, Any]
UNREADABLE = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)
"""What reading a missing or damaged archive may raise."""

_KEPT_SECONDS = 14 * 24 * 3600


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


def save_arrays(path: Path, arrays: Arrays) -> None:
    """Write a plain .npz archive, which appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft.npz"
        np.savez_compressed(draft, **arrays)
        draft.replace(path)


def load_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        return dict(archive)


def run_resumable(
    job: str,
    work: Callable[[Task, Progress], Arrays],
    tasks: Sequence[Task],
    progress: Progress,
    workers: Workers | None = None,
    arrived: Callable[[int, Arrays], Any] = lambda index, result: None,
) -> list[Arrays]:
    """As `run_tasks`, with progress through the tasks that are left. `job` must say all that fixes them."""
    folder = cache_root() / "unfinished" / hashlib.sha256(f"{__version__} {job}".encode()).hexdigest()[:16]
    _forget_abandoned(folder.parent)
    results: dict[int, Arrays] = {}
    for index in range(len(tasks)):
        with suppress(*UNREADABLE):
            results[index] = load_arrays(folder / f"{index}.npz")
    for index, result in results.items():
        arrived(index, result)
    left = [index for index in range(len(tasks)) if index not in results]

    def keep(place: int, result: Arrays) -> None:
        results[left[place]] = result
        with suppress(OSError):  # On a full or read-only disk the job still ends; it only cannot resume.
            if not folder.exists():
                check_cache_room()
                folder.mkdir(parents=True, exist_ok=True)
            save_arrays(folder / f"{left[place]}.npz", result)
        arrived(left[place], result)

    run_tasks(work, [tasks[index] for index in left], progress, workers, keep)
    shutil.rmtree(folder, ignore_errors=True)
    return [results[index] for index in range(len(tasks))]


def _forget_abandoned(unfinished: Path) -> None:
    with suppress(OSError):
        for folder in unfinished.iterdir():
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)
