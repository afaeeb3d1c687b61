"""A list to choose from, or a checkbox."""

from __future__ import annotations

from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import Component


class Choice(Component):
    """Edits an object's Selector or Boolean parameter, with that parameter's label and help."""

    label = param.String()
    help = param.String()
    listed = param.Boolean(doc="False for a checkbox.")
    options = param.List()
    index = param.Integer()

    _esm = asset("choice.js")

    def __init__(self, parameter: Any, **params: Any) -> None:
        listed, look = not isinstance(parameter, param.Boolean), {"sizing_mode": "stretch_width", "margin": 0}
        super().__init__(label=parameter.label, help=parameter.doc, listed=listed, **look | params)
        self._parameter = parameter
        parameter.owner.param.watch(self._follow, parameter.name, onlychanged=False)
        self._follow()

    def _follow(self, *_: Any) -> None:
        """Other options show when the value is next set."""
        options = self._parameter.get_range() if self.listed else {"off": False, "on": True}
        self._values, value = list(options.values()), getattr(self._parameter.owner, self._parameter.name)
        self.param.update(options=list(options), index=self._values.index(value) if options else -1)

    def _handle_msg(self, data: Any) -> None:
        if isinstance(data, int) and 0 <= data < len(self._values):
            setattr(self._parameter.owner, self._parameter.name, self._values[data])
