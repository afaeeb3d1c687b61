"""The way back from a thread to a visitor's page."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc


class PageLoop:
    """Runs actions on the event loop with the document locked, sending their changes as one message.

    A message costs the server about as much whatever it holds, so those that have waited go together.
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
        with self._lock:
            actions, self._waiting = self._waiting, []

        async def act(document: Document) -> None:
            with set_curdoc(document), pn.io.hold(document):
                for action in actions:
                    with _logged():
                        action()

        if actions and self._session and not self._session.destroyed:
            with _logged():
                await self._session.with_locked_document(act)


@contextmanager
def _logged() -> Iterator[None]:
    """Nobody awaits the coroutine, so nobody else would hear of an error."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("Updating the page failed")
