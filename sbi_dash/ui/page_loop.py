"""The way back from a thread to a visitor's page."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc


class PageLoop:
    """Runs actions on the event loop with the document locked, sending each one's changes as one message.

    Actions wait until the page has loaded: before that, Panel drops held changes without a word.
    """

    def __init__(self, document: Document) -> None:
        self._session = document.session_context
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waiting: list[Callable[[], None]] = []
        self._lock = threading.Lock()
        if self._session:
            pn.state.onload(self._loaded)

    def schedule(self, action: Callable[[], None]) -> None:
        """Any thread may call this."""
        with self._lock:
            if self._loop is None:
                self._waiting.append(action)
            elif not self._loop.is_closed():
                # Not `add_next_tick_callback`, which can lose a callback that is added during a hold.
                asyncio.run_coroutine_threadsafe(self._run(action), self._loop)

    async def _loaded(self) -> None:
        """A coroutine, because from Bokeh 3.10 plain callbacks run in other threads."""
        with self._lock:
            self._loop = asyncio.get_running_loop()
        while self._waiting:
            self.schedule(self._waiting.pop(0))

    async def _run(self, action: Callable[[], None]) -> None:
        async def act(document: Document) -> None:
            with set_curdoc(document), pn.io.hold(document):
                action()

        try:
            if self._session and not self._session.destroyed:
                await self._session.with_locked_document(act)
        except Exception:  # Nobody awaits this coroutine, so nobody else would hear of it.
            logging.getLogger(__name__).exception("Updating the page failed")
