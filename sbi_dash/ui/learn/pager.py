"""The step's title, with Previous and Next."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import LateComponent


class Pager(LateComponent):
    """Calls `on_move` with −1 or 1."""

    titles = param.List()
    step = param.Integer(1)
    active = param.Boolean(doc="Whether the lesson is in view, which the page's style sheet is told.")

    _esm = asset("learn-pager.js")

    def __init__(self, titles: list[str], on_move: Callable[[int], Any]) -> None:
        super().__init__(titles=titles, sizing_mode="stretch_width", margin=0)
        self._on_move = on_move

    def _handle_msg(self, data: Any) -> None:
        if data in (-1, 1):
            self._on_move(int(data))
