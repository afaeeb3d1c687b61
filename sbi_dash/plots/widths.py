"""The interval's expected width against the size of an experiment."""

from __future__ import annotations

from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.plots.axes import fit_log_axis, label_plainly
from sbi_dash.plots.style import BLUE, GREEN, ORANGE, PURPLE

_LOOKS = ((BLUE, "solid"), (GREEN, "dashed"), (PURPLE, "dotted"))
_WIDTH = hv.Dimension("width", label="Width of the interval for p")


def width_figure(x_label: str, x: Floats, widths: dict[str, Floats], wanted: float) -> Any:
    """A Bokeh figure of up to three lines, by their labels. Their number varies, so it is drawn whole."""
    along = hv.Dimension("x", label=x_label)
    lines = [
        hv.Curve((x, y), along, _WIDTH, label=label).opts(color=colour, line_dash=dash, tools=["hover"])
        for (label, y), (colour, dash) in zip(widths.items(), _LOOKS, strict=False)
    ]
    aim = hv.Curve((x[[0, -1]], [wanted] * 2), along, _WIDTH, label="Wanted").opts(color=ORANGE, line_width=1)
    frame = {"logx": True, "logy": True, "responsive": True, "height": 340, "show_grid": True}
    overlay = hv.Overlay([*lines, aim]).opts(**frame, toolbar=None, default_tools=[], active_tools=[])
    drawn = hv.renderer("bokeh").get_plot(overlay)
    drawn.document = None  # Or Bokeh's global document would keep every figure for good.
    plot = drawn.state
    plot.output_backend = "canvas"  # With WebGL, the second of two new figures stays blank.
    label_plainly(plot, "xy")
    fit_log_axis(plot, "x", x, 1.001)
    shown = np.concatenate([*widths.values(), [wanted]])
    room_for_legend = shown.max() * (shown.max() / shown.min()) ** 0.12
    fit_log_axis(plot, "y", np.r_[shown, room_for_legend], 1.3)
    plot.legend.update(ncols=2, glyph_height=12, spacing=6)
    return plot
