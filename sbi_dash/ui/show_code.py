"""The “Show code” button, for any tab."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sbi_dash.assets import asset
from sbi_dash.ui.lean import LateComponent
from sbi_dash.ui.visitor import Visitor


class ShowCode(LateComponent):
    """Opens a dialog with the Python that `write` returns. That is called in a thread, on each click."""

    _esm = asset("show-code.js")

    def __init__(self, visitor: Visitor, write: Callable[[], str], **params: Any) -> None:
        super().__init__(**{"margin": 0} | params)
        self._write, self._job = write, visitor.job("Writing the code")
        self._job.param.watch(self._tell_error, "error")

    def _tell_error(self, event: Any) -> None:
        if event.new:
            self._send_msg({"error": event.new})

    def _handle_msg(self, data: Any) -> None:
        self._job.start(lambda _: self._write(), lambda code: self._send_msg({"code": code}))
