"""The threads that all visitors share, in lanes, so that quick work never queues behind slow work."""

from __future__ import annotations

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from sbi_dash.parallel import cores

HEAVY_SECONDS = 1.0
_LONG_SECONDS = 20.0
_LONGEST_PAUSE = 0.5

Task = Callable[[], None]


class Lane:
    """First come, first served, except that no owner holds more than `share` of the `places`."""

    def __init__(self, name: str, places: int, share: int, niceness: int) -> None:
        self.places, self.share = places, share
        self._pool = ThreadPoolExecutor(places, f"sbi-dash-{name}", _yield_processor, (niceness,))
        self._waiting: dict[Task, Hashable] = {}
        self._running: Counter[Hashable] = Counter()
        self._lock = threading.Condition()

    def enter(self, owner: Hashable, task: Task) -> bool:
        """Whether the task starts at once."""
        with self._lock:
            self._waiting[task] = owner
            self._admit()
            return task not in self._waiting

    def withdraw(self, task: Task) -> None:
        """Forget a task that has not started, with the data that it holds."""
        with self._lock:
            self._waiting.pop(task, None)

    def works_for(self, owner: Hashable) -> bool:
        return self._running[owner] > 0

    def wait_for_a_free_core(self) -> None:
        """For a while. Niceness alone is not enough, as the GIL goes to any thread that asks."""
        with self._lock:
            self._lock.wait_for(lambda: self._running.total() < min(cores(), self.places), _LONGEST_PAUSE)

    def _admit(self) -> None:
        for task, owner in list(self._waiting.items()):
            if self._running.total() < self.places and self._running[owner] < self.share:
                self._running[self._waiting.pop(task)] += 1
                self._pool.submit(self._run, owner, task)

    def _run(self, owner: Hashable, task: Task) -> None:
        try:
            task()
        finally:
            with self._lock:
                self._running -= Counter([owner])  # This also forgets an owner at zero.
                self._admit()
                self._lock.notify_all()


def _yield_processor(niceness: int) -> None:
    """On Linux niceness belongs to a thread, and passes to the threads and processes that it starts."""
    if sys.platform == "linux":
        os.nice(max(0, os.getpriority(os.PRIO_PROCESS, os.getpid()) + niceness - os.nice(0)))


LIGHT = Lane("light", places=6, share=3, niceness=0)
DETAILS = Lane("details", places=max(2, cores() // 2), share=1, niceness=7)
HEAVY = Lane("heavy", places=max(3, cores() - 1), share=2, niceness=10)
LONG = Lane("long", places=max(2, cores() // 4), share=1, niceness=15)


def lane_for(seconds: float, *, detail: bool = False) -> Lane:
    if seconds <= HEAVY_SECONDS:
        return DETAILS if detail else LIGHT
    return HEAVY if seconds <= _LONG_SECONDS else LONG
