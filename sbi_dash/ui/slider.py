"""A slider that also takes a typed value."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any

import panel as pn
import param

from sbi_dash.assets import asset
from sbi_dash.errors import InputError
from sbi_dash.ui.lean import Component
from sbi_dash.ui.typed_numbers import parse_number


class Slider(Component):
    """Edits an object's bounded numeric parameter, such as `visitor.param.steps`, and follows it.

    The label, help and bounds are the parameter's. The handle covers `span`, and a typed value may go
    beyond it, up to the bounds. A bad value gets a message and leaves the parameter as it was.
    """

    label = param.String()
    help = param.String()
    value = param.Number()
    span = param.List()
    step = param.Number()
    log = param.Boolean()
    whole = param.Boolean()
    problem = param.String()

    _esm = asset("slider.js")

    def __init__(
        self, parameter: Any, span: tuple[float, float], *, log: bool = False, step: float = 0.01
    ) -> None:
        """On a log scale `step` is in powers of ten."""
        whole = isinstance(parameter, param.Integer)
        super().__init__(
            label=parameter.label,
            help=parameter.doc or "",
            value=getattr(parameter.owner, parameter.name),
            span=list(span),
            step=max(step, 1) if whole and not log else step,
            log=log,
            whole=whole,
            sizing_mode="stretch_width",
            margin=0,
        )
        self._parameter = parameter
        parameter.owner.param.watch(self._follow, parameter.name)

    def _follow(self, event: Any) -> None:
        self.param.update(value=event.new, problem="")

    def _handle_msg(self, data: Any) -> None:
        try:
            value = parse_number(str(data), self._parameter)
        except InputError as error:
            self.problem = f"{error} Still using {self.value:,.10g}."
        else:
            # All that follows goes in one message. Before the page has loaded, Panel would drop it.
            with pn.io.hold() if pn.state.loaded else nullcontext():
                self.problem = ""
                setattr(self._parameter.owner, self._parameter.name, value)
