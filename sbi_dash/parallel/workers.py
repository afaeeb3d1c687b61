"""Who does the work: threads, processes or a Dask cluster, each behind the standard `Executor`."""

from __future__ import annotations

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache

from sbi_dash.errors import InputError

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 10


@cache
def cores() -> int:
    """Those that this process may use, within a container's quota too."""
    from loky import cpu_count

    return int(cpu_count())


@dataclass(frozen=True)
class Workers:
    """`count` workers here (by default one for each core), or those of the Dask `scheduler`.

    Threads suit the kernels, which release the GIL. Work that is partly Python needs `processes`.
    """

    count: int | None = None
    scheduler: str | None = None
    processes: bool = False

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise InputError("There must be at least 1 worker (--workers).")
        if self.count and self.scheduler:
            raise InputError("A cluster has its own workers: give --scheduler or --workers, not both.")

    @property
    def are_threads(self) -> bool:
        return not self.scheduler and (not self.processes or (self.count or cores()) == 1)

    def executor(self) -> AbstractContextManager[Executor]:
        """Leaving it drops the tasks that are left."""
        if self.scheduler:
            return _cluster(self.scheduler)
        return (_threads if self.are_threads else _processes)(self.count or cores())


@contextmanager
def _threads(count: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(count)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    """Loky's, which need no `__main__` guard in the user's script and can send functions from a notebook."""
    from loky import ProcessPoolExecutor

    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    pool = ProcessPoolExecutor(
        count, timeout=_IDLE_SECONDS, initializer=_step_back, initargs=(os.getpid(),), env=one_thread
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _step_back(parent: int) -> None:
    """Leave Ctrl+C to the parent, and the processor to anything more urgent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    if os.name == "posix":  # Elsewhere an orphan keeps its parent's number, and ends once it is idle.
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """The workers of a killed parent would otherwise go on through their tasks."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. Install it with: pip install -e ".[dask]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} (--scheduler): {error}") from None
    with client:
        yield client.get_executor(pure=False)
