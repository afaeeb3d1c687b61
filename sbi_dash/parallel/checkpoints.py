"""Tasks whose results are kept on disk until all are done, so that an interrupted job resumes."""

from __future__ import annotations

import hashlib
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sbi_dash import __version__
from sbi_dash.parallel.archives import UNREADABLE, Arrays, load_arrays, save_arrays
from sbi_dash.parallel.cache import cache_root, check_cache_room
from sbi_dash.parallel.tasks import Task, run_tasks
from sbi_dash.parallel.workers import Workers
from sbi_dash.progress import Progress

_KEPT_SECONDS = 14 * 24 * 3600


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
