"""A slider that also takes a typed value."""

from __future__ import annotations

import math
import re
from typing import Any

import panel as pn
import param

from sbi_dash.assets import asset
from sbi_dash.errors import InputError
from sbi_dash.ui.lean import Component

_LARGEST = 2**53  # Beyond this a float skips whole numbers.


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
            with pn.io.hold():  # All that follows goes in one message.
                self.problem = ""
                setattr(self._parameter.owner, self._parameter.name, value)


def parse_number(text: str, parameter: Any) -> float:
    """Read 0.05, 0,05, 1e6 or 100,000 as a value that the parameter accepts."""
    whole = isinstance(parameter, param.Integer)
    text = re.sub(r"\s", "", text).replace("−", "-")
    grouped = whole and re.fullmatch(r"-?\d{1,3}(,\d{3})+", text)
    try:
        value = float(text.replace(",", "" if grouped else "."))
    except ValueError:
        value = math.nan
    ends = zip(parameter.bounds or (None, None), (-_LARGEST, _LARGEST), strict=True)
    low, high = (widest if end is None else end for end, widest in ends)
    has_low, has_high = parameter.inclusive_bounds
    inside = (low <= value if has_low else low < value) and (value <= high if has_high else value < high)
    if not inside or (whole and not value.is_integer()):
        words = "from {} to {}" if has_low and has_high else "between {} and {}"
        limits = words.format(f"{low:,.10g}", f"{high:,.10g}")
        raise InputError(f"Enter a {'whole number' if whole else 'number'} {limits}.")
    return int(value) if whole else value
