"""The way back from a thread to a visitor's page."""

from __future__ import annotations

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc

from sbi_dash.ui.serving.lanes import LIGHT
from sbi_dash.ui.serving.outbox import mend_outbox

_LINGER_SECONDS = 0.025


class PageLoop:
    """Runs actions on the event loop with the document locked, sending their changes as one message.

    A message costs the server about as much whatever it holds, and the browser redraws for each.
    Actions wait until the page has loaded: before that, Panel drops held changes without a word.
    """

    def __init__(self, document: Document) -> None:
        self._session = document.session_context
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waiting: list[Callable[[], None]] = []
        self._lock = threading.Lock()
        if self._session:
            mend_outbox()
            pn.state.onload(self._loaded)

    def schedule(self, action: Callable[[], None]) -> None:
        """Any thread may call this."""
        with self._lock:
            self._waiting.append(action)
            if len(self._waiting) == 1 and self._loop and not self._loop.is_closed():
                # Not `add_next_tick_callback`, which can lose a callback that is added during a hold.
                asyncio.run_coroutine_threadsafe(self._run(), self._loop)

    async def _loaded(self) -> None:
        """A coroutine, because from Bokeh 3.10 plain callbacks run in other threads."""
        with self._lock:
            self._loop = asyncio.get_running_loop()
            asyncio.run_coroutine_threadsafe(self._run(), self._loop)

    async def _run(self) -> None:
        if not self._session or self._session.destroyed:
            self._take()
        elif self._waiting:
            with _logged():
                await self._session.with_locked_document(self._act)

    async def _act(self, document: Document) -> None:
        """Quick work that the actions start gets a moment to join the message."""
        with set_curdoc(document), pn.io.hold(document):
            self._do_what_waits()
            deadline = time.monotonic() + _LINGER_SECONDS
            while LIGHT.works_for(self.schedule) and time.monotonic() < deadline:
                await asyncio.sleep(0.002)
            self._do_what_waits()

    def _do_what_waits(self) -> None:
        for action in self._take():
            with _logged():
                action()

    def _take(self) -> list[Callable[[], None]]:
        with self._lock:
            actions, self._waiting = self._waiting, []
        return actions


@contextmanager
def _logged() -> Iterator[None]:
    """Nobody awaits the coroutine, so nobody else would hear of an error."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("Updating the page failed")
