"""A list to choose from, or a checkbox."""

from __future__ import annotations

from typing import Any

import param

from sbi_dash.ui.lean import Component
from sbi_dash.ui.theme import asset


class Choice(Component):
    """Edits an object's Selector or Boolean parameter, with that parameter's label and help."""

    label = param.String()
    help = param.String()
    options = param.List(doc="Empty for a checkbox.")
    index = param.Integer()

    _esm = asset("choice.js")

    def __init__(self, parameter: Any) -> None:
        options = {} if isinstance(parameter, param.Boolean) else parameter.get_range()
        self._parameter, self._values = parameter, list(options.values()) or [False, True]
        super().__init__(
            label=parameter.label,
            help=parameter.doc,
            options=list(options),
            sizing_mode="stretch_width",
            margin=0,
        )
        parameter.owner.param.watch(self._follow, parameter.name)
        self._follow()

    def _follow(self, *_: Any) -> None:
        self.index = self._values.index(getattr(self._parameter.owner, self._parameter.name))

    def _handle_msg(self, data: Any) -> None:
        if isinstance(data, int) and 0 <= data < len(self._values):
            setattr(self._parameter.owner, self._parameter.name, self._values[data])
