"""What is left of p when w is unknown, and how p̂ follows the assumptions."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource

from sbi_dash.inference.curve import drop
from sbi_dash.inference.features import Floats
from sbi_dash.inference.unknown_weight import Surface
from sbi_dash.plots.axes import fit_log_axis, log_figure
from sbi_dash.plots.likelihood import P_LABEL
from sbi_dash.plots.numbers import Columns, give_numbers
from sbi_dash.plots.style import BLUE, GREEN, ORANGE, no_data

_CONTOURS = (0.5, 2, 4.5, 8, 12.5, 18)
_W_LABEL = "Synaptic weight w"


class SurfaceChart:
    """Filled contours of the log-likelihood of (p, w)."""

    def __init__(self, height: int = 230) -> None:
        self.figure = plot = log_figure(P_LABEL, _W_LABEL, height=height)
        self._contours = ColumnDataSource(no_data("xs ys"))
        self._region = ColumnDataSource(no_data("x y"), name="region")
        self._ends, self._truth = ColumnDataSource(no_data("x")), ColumnDataSource(no_data("x y"))
        self._surface: Surface | None = None
        shading = plot.patches(source=self._contours, color=BLUE, fill_alpha=0.13, line_color=None)
        give_numbers(shading, self._numbers)
        plot.line(source=self._region, color=BLUE, line_width=1.5, legend_label="Confidence region")
        plot.vspan(source=self._ends, color=GREEN, line_dash="dashed", legend_label="Profile interval")
        plot.scatter(source=self._truth, color=ORANGE, size=9, line_color="white", legend_label="Truth")

    def show(self, surface: Surface, truth: tuple[float, float] | None = None) -> None:
        self._surface = surface
        contours = [surface.contour(depth) for depth in _CONTOURS]
        self._contours.data = dict(zip(("xs", "ys"), map(list, zip(*contours, strict=True)), strict=True))
        p, w = surface.contour(drop(surface.along.level, parameters=2))
        self._region.data = {"x": p, "y": w}
        self._ends.data = {"x": list(surface.profile.interval) * surface.profile.bounded}
        self._truth.data = {"x": truth[:1], "y": truth[1:]} if truth else no_data("x y")
        self.figure.legend[0].items[-1].visible = truth is not None
        fit_log_axis(self.figure, "x", np.r_[p, self._truth.data["x"]], 1.25)
        fit_log_axis(self.figure, "y", np.r_[w, self._truth.data["y"]], 1.25)

    def _numbers(self) -> Columns:
        """The surface itself, on a grid that follows the ridge, which is too narrow for a square one."""
        if (surface := self._surface) is None:
            return {}
        shaded = surface.contour(_CONTOURS[-1])[1]
        along = np.geomspace(shaded.min(), shaded.max(), 100)[:, None]
        ridge, error = (
            np.interp(along, surface.w, values) for values in (surface.ridge, surface.ridge_error)
        )
        p, w = np.broadcast_arrays(ridge * np.exp(error * np.linspace(-6, 6, 25)), along)
        height = surface.log_likelihood(p, w) - surface.along.maximum
        return {
            "Series": "Surface",
            P_LABEL: p.ravel(),
            _W_LABEL: w.ravel(),
            "Log-likelihood − maximum": height.ravel(),
        }


class AssumptionChart:
    def __init__(self, label: str) -> None:
        self.figure = plot = log_figure(label, "Estimate p̂", height=200)
        self._line, self._now = ColumnDataSource(no_data("x y")), ColumnDataSource(no_data("x y"))
        plot.line(source=self._line, color=BLUE, line_width=2, name="If so assumed")
        plot.scatter(source=self._now, color=BLUE, size=9, line_color="white", name="Present result")

    def show(self, assumed: Floats, p_hats: Floats, now: float, p_hat: float) -> None:
        self._line.data, self._now.data = {"x": assumed, "y": p_hats}, {"x": [now], "y": [p_hat]}
        fit_log_axis(self.figure, "x", np.r_[assumed, now], most_ticks=4)
        fit_log_axis(self.figure, "y", np.r_[p_hats, p_hat])
