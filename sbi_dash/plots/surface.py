"""What is left of p when w is unknown, and how p̂ follows the assumptions."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource

from sbi_dash.inference.curve import drop
from sbi_dash.inference.features import Floats
from sbi_dash.inference.unknown_weight import Surface
from sbi_dash.plots.axes import fit_log_axis, log_figure
from sbi_dash.plots.likelihood import P_LABEL
from sbi_dash.plots.style import BLUE, GREEN, ORANGE, no_data

_CONTOURS = (0.5, 2, 4.5, 8, 12.5, 18)


class SurfaceChart:
    """Filled contours of the log-likelihood of (p, w)."""

    def __init__(self, height: int = 230) -> None:
        self.figure = plot = log_figure(P_LABEL, "Synaptic weight w", height=height)
        self._contours = ColumnDataSource(no_data("xs ys"))
        self._region = ColumnDataSource(no_data("x y"), name="region")
        self._ends, self._truth = ColumnDataSource(no_data("x")), ColumnDataSource(no_data("x y"))
        plot.patches(source=self._contours, color=BLUE, fill_alpha=0.13, line_color=None)
        plot.line(source=self._region, color=BLUE, line_width=1.5, legend_label="Confidence region")
        plot.vspan(source=self._ends, color=GREEN, line_dash="dashed", legend_label="Profile interval")
        plot.scatter(source=self._truth, color=ORANGE, size=9, line_color="white", legend_label="Truth")

    def show(self, surface: Surface, truth: tuple[float, float] | None = None) -> None:
        contours = [surface.contour(depth) for depth in _CONTOURS]
        self._contours.data = dict(zip(("xs", "ys"), map(list, zip(*contours, strict=True)), strict=True))
        p, w = surface.contour(drop(surface.along.level, parameters=2))
        self._region.data = {"x": p, "y": w}
        self._ends.data = {"x": list(surface.profile.interval) * surface.profile.bounded}
        self._truth.data = {"x": truth[:1], "y": truth[1:]} if truth else no_data("x y")
        self.figure.legend[0].items[-1].visible = truth is not None
        fit_log_axis(self.figure, "x", np.r_[p, self._truth.data["x"]], 1.25)
        fit_log_axis(self.figure, "y", np.r_[w, self._truth.data["y"]], 1.25)


class AssumptionChart:
    def __init__(self, label: str) -> None:
        self.figure = plot = log_figure(label, "Estimate p̂", height=200)
        self._line, self._now = ColumnDataSource(no_data("x y")), ColumnDataSource(no_data("x y"))
        plot.line(source=self._line, color=BLUE, line_width=2)
        plot.scatter(source=self._now, color=BLUE, size=9, line_color="white")

    def show(self, assumed: Floats, p_hats: Floats, now: float, p_hat: float) -> None:
        self._line.data, self._now.data = {"x": assumed, "y": p_hats}, {"x": [now], "y": [p_hat]}
        fit_log_axis(self.figure, "x", np.r_[assumed, now], most_ticks=4)
        fit_log_axis(self.figure, "y", np.r_[p_hats, p_hat])
