"""Work off the event loop, with progress and cancel."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import param

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress

Result = TypeVar("Result")
Schedule = Callable[[Callable[[], None]], None]
"""Runs a function soon on the visitor's event loop. Any thread may call it."""

HEAVY_SECONDS = 1.0
_REPORT_SECONDS = 0.15

# Two lanes, shared by all visitors, so that light work never queues behind heavy work.
_LIGHT = ThreadPoolExecutor(4, "sbi-dash-light")
_HEAVY = ThreadPoolExecutor(max(2, (os.cpu_count() or 1) - 1), "sbi-dash-heavy")
_request = threading.local()


class _Cancelled(BaseException):
    """Not an `Exception`, so that work which catches its own errors cannot swallow it."""


class Job(param.Parameterized):
    """A place for one piece of work at a time: a new request cancels the one before.

    Call its methods on the event loop. Get one from `Visitor.job`, which cancels it when the page closes.
    """

    label = param.String(doc="What is being done, such as 'Simulating'.")
    running = param.Boolean(False)
    fraction = param.Number(None, allow_None=True, doc="None until the work has made progress.")
    cancelled = param.Boolean(False, doc="The visitor stopped the latest request.")
    error = param.String(doc="Why the latest request failed, as plain text.")

    def __init__(self, label: str, schedule: Schedule) -> None:
        super().__init__(label=label)
        self._schedule = schedule
        self._stop = threading.Event()
        self._request: tuple[Any, Any, float] | None = None

    def start(
        self, work: Callable[[Progress], Result], done: Callable[[Result], Any], *, seconds: float = 0
    ) -> None:
        """Call `work(progress)` in a thread, then `done(result)` on the event loop unless superseded.

        `seconds` is the expected cost, which picks the lane. `work` must not touch the page.
        """
        self._stop.set()
        self._stop, self._request = threading.Event(), (work, done, seconds)
        self.param.update(running=True, fraction=None, cancelled=False, error="")
        (_HEAVY if seconds > HEAVY_SECONDS else _LIGHT).submit(self._run, work, done, self._stop)

    def post(self, action: Callable[[], Any]) -> None:
        """From inside `work`: do this on the event loop, unless the request is superseded by then."""
        stop = _request.stop
        # Asked again on the loop, where a newer request may have come in meanwhile.
        if not stop.is_set():
            self._schedule(lambda: None if stop.is_set() else action())

    def cancel(self) -> None:
        self._stop.set()
        if self.running:
            self.param.update(running=False, cancelled=True)

    def retry(self) -> None:
        if self._request:
            work, done, seconds = self._request
            self.start(work, done, seconds=seconds)

    def drop(self, error: str = "") -> None:
        """Stop and forget the latest request, giving the reason if it was refused."""
        self._stop.set()
        self._request = None
        self.param.update(running=False, cancelled=False, error=error)

    def _run(
        self, work: Callable[[Progress], Any], done: Callable[[Any], Any], stop: threading.Event
    ) -> None:
        reported, _request.stop = time.monotonic(), stop

        def progress(fraction: float) -> None:
            nonlocal reported
            if stop.is_set() or not threading.main_thread().is_alive():  # The latter after Ctrl+C.
                raise _Cancelled
            if fraction > 0 and time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                self.post(lambda: self.param.update(fraction=fraction))

        try:
            progress(0)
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
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."
