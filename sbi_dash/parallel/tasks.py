"""Run tasks, with progress and cancel."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, wait
from functools import partial
from typing import Any, TypeVar

from sbi_dash import __version__
from sbi_dash.errors import InputError
from sbi_dash.parallel.workers import Workers
from sbi_dash.progress import Progress, ignore_progress

Task = TypeVar("Task")
Result = TypeVar("Result")


def run_tasks(
    work: Callable[[Task, Progress], Result],
    tasks: Sequence[Task],
    progress: Progress,
    workers: Workers | None = None,
    arrived: Callable[[int, Result], Any] = lambda index, result: None,
) -> list[Result]:
    """`work(task, progress)` for each task. The results are in the tasks' order.

    `progress` and `arrived` are only called from this thread. An error in them or in a task stops all.
    While `progress` waits, so do threads.
    """
    workers = workers or Workers()
    stopped, reporting = threading.Event(), threading.Lock()
    done = [0.0] * len(tasks)

    def report(index: int, fraction: float) -> None:
        if stopped.is_set():
            raise CancelledError
        with reporting:
            done[index] = fraction

    with workers.executor() as pool:
        try:
            indices = {
                pool.submit(work, task, partial(report, index))
                if workers.are_threads
                else pool.submit(_elsewhere, __version__, work, task): index
                for index, task in enumerate(tasks)
            }
            pending = set(indices)
            while pending:
                finished, pending = wait(pending, timeout=0.05)
                for future in finished:
                    if future.cancelled():
                        raise InputError("The connection to the cluster was lost. Run it again to resume.")
                    done[indices[future]] = 1.0
                    arrived(indices[future], future.result())
                with reporting:
                    progress(sum(done) / len(tasks))
        finally:
            stopped.set()
    return [future.result() for future in indices]


def _elsewhere(version: str, work: Callable[[Task, Progress], Result], task: Task) -> Result:
    if version != __version__:
        raise InputError(f"A worker has sbi-dash {__version__}, but this is {version}. Install the same.")
    return work(task, ignore_progress)
