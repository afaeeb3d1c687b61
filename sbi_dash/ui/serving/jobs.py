"""Work off the event loop, with progress and cancel."""

from __future__ import annotations

import errno
import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import param

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress
from sbi_dash.ui.serving.lanes import HEAVY_SECONDS, LIGHT, lane_for

Result = TypeVar("Result")
Schedule = Callable[[Callable[[], None]], None]
"""Runs a function soon on the visitor's event loop. Any thread may call it.

Jobs with the same one belong to one visitor, and count towards one share of each lane.
"""

QUEUED = "waiting for the server to finish other long work"
_REPORT_SECONDS = 0.4
_request = threading.local()


class _Cancelled(BaseException):
    """Not an `Exception`, so that work which catches its own errors cannot swallow it."""


class Job(param.Parameterized):
    """A place for one piece of work at a time: a new request cancels the one before.

    Call its methods on the event loop. Get one from `Visitor.job`, which cancels it when the page closes.
    """

    label = param.String(doc="What is being done, such as 'Simulating'.")
    is_detail = param.Boolean(False, doc="Its results follow the main ones, so it gives way to everyone's.")
    running = param.Boolean(False)
    queued = param.Boolean(False, doc="The request is slow work, and waits for a place in its lane.")
    fraction = param.Number(None, allow_None=True, doc="None until the work has made progress.")
    cancelled = param.Boolean(False, doc="The visitor stopped the latest request.")
    error = param.String(doc="Why the latest request failed, as plain text.")

    def __init__(self, label: str, schedule: Schedule) -> None:
        super().__init__(label=label)
        self._schedule = schedule
        self._stop = threading.Event()
        self._withdraw: Callable[[], None] = lambda: None
        self._request: tuple[Any, Any, float] | None = None

    def start(
        self, work: Callable[[Progress], Result], done: Callable[[Result], Any], *, seconds: float = 0
    ) -> None:
        """Call `work(progress)` in a thread, then `done(result)` on the event loop unless superseded.

        `seconds` is the expected cost, which picks the lane. `work` must not touch the page.
        """
        self._halt()
        self._stop, self._request = threading.Event(), (work, done, seconds)
        lane, slow = lane_for(seconds, detail=self.is_detail), seconds > HEAVY_SECONDS
        task = partial(self._run, work, done, self._stop, slow=slow, gives_way=lane is not LIGHT)
        self._withdraw = partial(lane.withdraw, task)
        queued = not lane.enter(self._schedule, task) and slow
        self.param.update(running=True, queued=queued, fraction=None, cancelled=False, error="")

    def post(self, action: Callable[[], Any]) -> None:
        """From inside `work`: do this on the event loop, unless the request is superseded by then."""
        stop = _request.stop
        # Asked again on the loop, where a newer request may have come in meanwhile.
        if not stop.is_set():
            self._schedule(lambda: None if stop.is_set() else action())

    def cancel(self) -> None:
        self._halt()
        if self.running:
            self.param.update(running=False, queued=False, cancelled=True)

    def retry(self) -> None:
        if self._request:
            work, done, seconds = self._request
            self.start(work, done, seconds=seconds)

    def drop(self, error: str = "") -> None:
        """Stop and forget the latest request, giving the reason if it was refused."""
        self._halt()
        self._request = None
        self.param.update(running=False, queued=False, cancelled=False, error=error)

    @property
    def activity(self) -> str:
        return f"{self.label}: {QUEUED}" if self.queued else self.label

    def _halt(self) -> None:
        self._stop.set()
        self._withdraw()
        self._withdraw = lambda: None

    def _run(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], Any],
        stop: threading.Event,
        *,
        slow: bool,
        gives_way: bool,
    ) -> None:
        reported, _request.stop = time.monotonic(), stop

        def progress(fraction: float) -> None:
            nonlocal reported
            if gives_way:
                LIGHT.wait_for_a_free_core()
            if stop.is_set() or not threading.main_thread().is_alive():  # The latter after Ctrl+C.
                raise _Cancelled
            if fraction > 0 and time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                self.post(lambda: self.param.update(fraction=fraction))

        try:
            progress(0)
            if slow:
                self.post(lambda: self.param.update(queued=False))
            result = work(progress)
            self.post(lambda: self._finish(done, result))
        except _Cancelled:
            pass
        except Exception as error:
            message = _explain(error)
            self.post(lambda: self.drop(message))

    def _finish(self, done: Callable[[Any], Any], result: Any) -> None:
        self.drop()
        try:
            done(result)
        except Exception as error:
            self.drop(_explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The server does not have enough memory for this. Try smaller settings."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The server's disk is full. Your data are still loaded: try again when it has room."
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."
