"""The log-likelihood of p, and the parts that it is made of."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d

from sbi_dash.inference.curve import Curve, drop
from sbi_dash.inference.fit import Fit
from sbi_dash.plots.numbers import give_numbers
from sbi_dash.plots.style import BLUE, GREY, ORANGE, new_figure, no_data, set_range

P_LABEL = "Connection probability p"
_MOST_SHARES = 40


class CurveChart:
    """In colour when the model fits; otherwise grey, and with no estimate marked."""

    def __init__(self, height: int = 270) -> None:
        self.figure = plot = new_figure(
            P_LABEL, "Log-likelihood − maximum", height=height, x_range=Range1d(), y_range=Range1d()
        )
        plot.xaxis.ticker.desired_num_ticks = 4
        self._curve = ColumnDataSource(no_data("x y"), name="curve")
        self._band = ColumnDataSource(no_data("x y1 y2"), name="band")
        self._threshold, self._best = ColumnDataSource(no_data("y")), ColumnDataSource(no_data("x y"))
        self._truth = ColumnDataSource(no_data("x"), name="truth")
        self._line = plot.line(source=self._curve, line_width=2.5, name="Log-likelihood")
        band = plot.varea(source=self._band, color=BLUE, alpha=0.16, legend_label="Interval")
        give_numbers(band, lambda: {P_LABEL: np.r_[self._band.data["x"][:1], self._band.data["x"][-1:]]})
        plot.scatter(source=self._best, color=BLUE, size=9, legend_label="Estimate p̂")
        plot.hspan(source=self._threshold, color=GREY, line_dash="dashed", legend_label="Threshold")
        plot.vspan(source=self._truth, color=ORANGE, line_width=2, legend_label="True p")
        plot.legend.update(
            orientation="horizontal", location="top_center", glyph_width=12, glyph_height=12, spacing=4
        )

    def show(self, curve: Curve, *, trusted: bool, true_p: float | None = None) -> None:
        depth = max(8, 2.5 * drop(curve.level))
        low, high = Curve(curve.p, curve.log_likelihood / depth * drop(0.95), 0.95).interval
        if curve.at_edge:
            low, high = curve.p[[0, -1]]
        if trusted and true_p is not None:
            low, high = min(low, true_p - (high - low) / 20), max(high, true_p + (high - low) / 20)
        x = np.linspace(max(low, curve.p[0]), min(high, curve.p[-1]), 300)
        y = curve.at(x) - curve.maximum
        bottom = min(-depth, y.min()) if curve.at_edge else -depth
        inside = np.linspace(*curve.interval, 100 * trusted)
        self._curve.data = {"x": x, "y": y}
        self._band.data = {"x": inside, "y1": inside * 0 + bottom, "y2": curve.at(inside) - curve.maximum}
        self._threshold.data = {"y": [-drop(curve.level)] * trusted}
        self._best.data = {"x": [curve.p_hat] * trusted, "y": [0] * trusted}
        self._truth.data = {"x": [] if true_p is None else [true_p]}
        self._line.glyph.line_color = BLUE if trusted else GREY
        self.figure.legend.visible = trusted
        self.figure.legend[0].items[-1].visible = true_p is not None
        set_range(self.figure.x_range, low, high)
        set_range(self.figure.y_range, bottom, -0.22 * bottom)  # With room for the legend.


class ShareChart:
    """Each unit's term of the log-likelihood, lowered so that its top is at zero."""

    def __init__(self) -> None:
        self.figure = plot = new_figure(P_LABEL, "Share − its maximum", x_range=Range1d(), y_range=Range1d())
        self._shares = ColumnDataSource(no_data("xs ys unit"), name="shares")
        self._sum = ColumnDataSource(no_data("x y"))
        look = {"line_color": GREY, "line_alpha": 0.6, "hover_line_color": ORANGE, "hover_line_alpha": 1}
        lines = plot.multi_line(source=self._shares, **look, legend_label="One unit")
        plot.line(source=self._sum, color=BLUE, line_width=2.5, legend_label="Their sum")
        plot.legend.location = "bottom_right"
        plot.add_tools(HoverTool(renderers=[lines], tooltips=[("Unit", "@unit")], limit=1))

    def show(self, fit: Fit) -> str:
        """Draw, and say what was drawn."""
        names, curve = fit.question.data.names, fit.likelihood.curve(fit.question.level)
        own = [Curve(curve.p, share, 0.95) for share in fit.likelihood.shares()[:_MOST_SHARES]]
        low, high = np.transpose([share.interval for share in own])
        x = np.linspace(min(np.median(low), curve.interval[0]), max(np.median(high), curve.interval[1]), 150)
        shares = [(share.at(x) - share.maximum).astype(np.float32) for share in own]
        self._shares.data = {"xs": [x.astype(np.float32)] * len(own), "ys": shares, "unit": names[: len(own)]}
        self._sum.data = {"x": x, "y": curve.at(x) - curve.maximum}
        set_range(self.figure.x_range, x[0], x[-1])
        set_range(self.figure.y_range, -4, 0.3)
        part = f" The first {len(own)} of {len(names):,} are drawn." if len(own) < len(names) else ""
        return f"Each unit alone says little about p; together they sharpen it.{part}"
