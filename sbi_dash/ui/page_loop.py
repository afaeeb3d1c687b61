"""The way back from a thread to a visitor's page."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc


class PageLoop:
    """Runs actions on the event loop with the document locked, sending each one's changes as one message.

    Actions wait until the page has loaded: before that, Panel drops held changes without a word.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waiting: list[Callable[[], None]] = []
        self._lock = threading.Lock()
        if document.session_context:
            pn.state.onload(self._loaded)

    def schedule(self, action: Callable[[], None]) -> None:
        """Any thread may call this."""
        with self._lock:
            if self._loop is None:
                self._waiting.append(action)
            elif not self._loop.is_closed():
                # Not straight to the document, where a callback added during a hold can get lost.
                self._loop.call_soon_threadsafe(self._enqueue, action)

    def _loaded(self) -> None:
        with self._lock:
            self._loop = asyncio.get_running_loop()
        while self._waiting:
            self.schedule(self._waiting.pop(0))

    def _enqueue(self, action: Callable[[], None]) -> None:
        with suppress(AttributeError):  # Bokeh takes a closed page's document apart.
            self._document.add_next_tick_callback(partial(self._run, action))

    def _run(self, action: Callable[[], None]) -> None:
        with set_curdoc(self._document), pn.io.hold(self._document):
            action()
