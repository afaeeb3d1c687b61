"""Controls that more than one place offers."""

from __future__ import annotations

from typing import Any

import panel as pn
import param

from sbi_dash.model.parameters import Model
from sbi_dash.ui.choice import Choice
from sbi_dash.ui.fold import FoldHead
from sbi_dash.ui.parts import stack
from sbi_dash.ui.slider import Slider


def level_parameter() -> Any:
    return param.Number(
        0.95,
        bounds=(0, 1),
        inclusive_bounds=(False, False),
        label="Confidence level",
        doc="The share of recordings whose interval contains the true p.",
    )


def variant_fold(model: Model) -> pn.Column:
    """A collapsed section that edits the model's settings other than n, w and p."""
    settings = model.param
    sigmoid = stack(Slider(settings.midpoint, (0, 2)), Slider(settings.steepness, (1, 100), log=True))
    body = stack(
        Slider(settings.v0, (0, 1)),
        Slider(settings.baseline, (0, 0.1), step=0.001),
        Slider(settings.decay, (0, 1)),
        Choice(settings.phi),
        sigmoid,
        Choice(settings.reciprocal),
        gap=10,
    )
    head = FoldHead(body, "Settings that depart from the paper’s model")

    def follow(*_: Any) -> None:
        changed = len(model.variant())
        head.label = "Model variants" + (f" · {changed} changed" if changed else "")
        sigmoid.visible = model.phi == "sigmoid"

    settings.watch(follow, list(model.settings()))
    follow()
    return stack(head, body, gap=10)
