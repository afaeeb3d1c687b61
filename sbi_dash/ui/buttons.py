"""A group of buttons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import Component


class Buttons(Component):
    """Calls `on_click` with the label of the button that was pressed."""

    label = param.String(doc="Names the group for screen readers.")
    options = param.Dict(doc="Each button's label and its help.")
    active = param.String(doc="The label of the button to show as chosen.")
    look: Any = param.Selector(objects=["row", "grid", "tabs"])

    _esm = asset("buttons.js")

    def __init__(
        self, label: str, options: dict[str, str], on_click: Callable[[str], Any], **params: Any
    ) -> None:
        super().__init__(label=label, options=options, **{"margin": 0} | params)
        self._on_click = on_click

    def _handle_msg(self, data: Any) -> None:
        if isinstance(data, str) and data in self.options:
            self._on_click(data)
