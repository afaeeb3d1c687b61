"""Independent tasks on several cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from sbi_dash.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(
    work: Callable[[Task, Progress], Result],
    tasks: Sequence[Task],
    progress: Progress,
    workers: int | None = None,
) -> list[Result]:
    """`work(task, progress)` for each task, in order, on threads: the kernels release the GIL.

    `progress` is only called from this thread. An error in it or in any task stops them all.
    """
    stopped = threading.Event()
    done = [0.0] * len(tasks)

    def run(index: int) -> Result:
        def report(fraction: float) -> None:
            if stopped.is_set():
                raise CancelledError
            done[index] = fraction

        return work(tasks[index], report)

    with ThreadPoolExecutor(workers or cores()) as pool:
        futures = [pool.submit(run, index) for index in range(len(tasks))]
        try:
            pending = set(futures)
            while pending:
                finished, pending = wait(pending, timeout=0.05)
                for future in finished:
                    future.result()
                progress(sum(done) / len(tasks))
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
