"""The log-likelihood and its interval as neurons are added, on axes that hold still."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource

from sbi_dash.inference.curve import Curve
from sbi_dash.plots.lesson.frame import add_legend, lesson_figure
from sbi_dash.plots.likelihood import P_LABEL
from sbi_dash.plots.style import BLUE, GREEN, GREY, ORANGE, no_data, set_range

_REACH = 0.4  # The axis of p spans this share of the true p to either side.
_DEPTH = 8


class SumChart:
    def __init__(self, true_p: float) -> None:
        self.figure = plot = lesson_figure(P_LABEL, "Log-likelihood − maximum")
        self._p = true_p * np.linspace(1 - _REACH, 1 + _REACH, 241)
        self._earlier = ColumnDataSource(no_data("xs ys"))
        self._newest = ColumnDataSource(no_data("x y"))
        self._sum = ColumnDataSource(no_data("x y"), name="lesson sum")
        plot.multi_line(source=self._earlier, name="Earlier", color=GREY, alpha=0.35)
        newest = plot.line(source=self._newest, color=GREEN, line_width=2.5, line_dash="dashed")
        truth = plot.vspan(x=[true_p], color=ORANGE, line_width=2)
        total = plot.line(source=self._sum, color=BLUE, line_width=4)
        add_legend(plot, {"Sum": total, "Newest": newest, "True p": truth})
        plot.xaxis.ticker.desired_num_ticks = 4
        set_range(plot.x_range, self._p[0], self._p[-1])
        set_range(plot.y_range, -_DEPTH, 0.5)

    def show(self, terms: Sequence[Curve], total: Curve) -> None:
        coarse = self._p[::6]
        self._earlier.data = {
            "xs": [coarse.astype(np.float32)] * (len(terms) - 1),
            "ys": [(term.at(coarse) - term.maximum).astype(np.float32) for term in terms[:-1]],
        }
        for source, curve in ((self._newest, terms[-1]), (self._sum, total)):
            source.data = {"x": self._p, "y": curve.at(self._p) - curve.maximum}


class FunnelChart:
    def __init__(self, true_p: float) -> None:
        self.figure = plot = lesson_figure("Observed neurons s", P_LABEL)
        plot.xaxis.ticker.min_interval = 1
        self._estimates = ColumnDataSource(no_data("x y y0 y1"), name="lesson funnel")
        bars = plot.segment(source=self._estimates, x0="x", x1="x", color=BLUE, alpha=0.45, line_width=3)
        truth = plot.hspan(y=[true_p], color=ORANGE, line_width=2)
        dots = plot.scatter(source=self._estimates, color=BLUE, size=6)
        add_legend(plot, {"p̂": dots, "Interval": bars, "True p": truth})
        set_range(plot.y_range, (1 - _REACH) * true_p, (1 + _REACH) * true_p)

    def show(self, totals: Sequence[Curve]) -> None:
        """The curves from the first neuron, the first two, and so on."""
        low, high = np.transpose([curve.interval for curve in totals])
        s = np.arange(1, len(totals) + 1)
        self._estimates.data = {"x": s, "y": [curve.p_hat for curve in totals], "y0": low, "y1": high}
        set_range(self.figure.x_range, 0, 20 * np.ceil(len(totals) / 20) + 1)
