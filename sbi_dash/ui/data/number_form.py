"""A few number boxes and a button."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import LateComponent


class NumberForm(LateComponent):
    """Calls `submit` with a number for each box, or None for an empty one unless they are `required`."""

    labels = param.List()
    action = param.String(doc="The button's text.")
    help = param.String()
    required = param.Boolean(True)
    content = param.Dict({}, doc="The boxes' `values`, and `hints` to show in empty ones.")

    _esm = asset("number-form.js")

    def __init__(self, labels: list[str], action: str, submit: Callable[..., Any], **params: Any) -> None:
        super().__init__(labels=labels, action=action, sizing_mode="stretch_width", margin=0, **params)
        self._submit = submit

    def _handle_msg(self, data: Any) -> None:
        def valid(value: Any) -> bool:
            return (
                not self.required
                if value is None
                else isinstance(value, int | float) and math.isfinite(value)
            )

        if isinstance(data, list) and len(data) == len(self.labels) and all(map(valid, data)):
            self._submit(*data)
