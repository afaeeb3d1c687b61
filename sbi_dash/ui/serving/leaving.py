"""What happens when a visitor's page closes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from bokeh.document import Document
from bokeh.events import ConnectionLost
from bokeh.models import CustomJS

from sbi_dash.ui.serving.memory import note_departure, tune_collector

_SECONDS_TO_RECONNECT = 2


def on_leaving(document: Document, close: Callable[[], None]) -> None:
    """Call `close` soon after the connection has gone. Bokeh alone would wait for 15 to 32 s."""
    context: Any = document.session_context
    if context is None:
        return

    def give_up() -> None:
        if not context.destroyed and not context.session.connection_count:
            context.session.request_expiration()
            close()

    def destroyed(_: Any) -> None:
        close()  # A page that never connected ends only here.
        note_departure()

    def lost(_: Any) -> None:
        loop = context.server_context.application_context.io_loop  # From Bokeh 3.10, this is another thread.
        loop.add_callback(loop.call_later, _SECONDS_TO_RECONNECT, give_up)

    tune_collector()
    document.on_event(ConnectionLost, lost)
    document.on_session_destroyed(destroyed)
    document.js_on_event(ConnectionLost, CustomJS(code="document.getElementById('lost').hidden = false"))
