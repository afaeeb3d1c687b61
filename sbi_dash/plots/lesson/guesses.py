"""The log-likelihood at the values of p that were tried, and in the end everywhere."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource

from sbi_dash.inference.curve import Curve
from sbi_dash.plots.lesson.frame import add_legend, lesson_figure, prune_legend
from sbi_dash.plots.likelihood import P_LABEL
from sbi_dash.plots.style import BLUE, GREY, ORANGE, no_data, set_range

_MOST_DEPTH = 300
_CLOSE = 0.008


class GuessChart:
    def __init__(self) -> None:
        self.figure = plot = lesson_figure(P_LABEL, "Log-likelihood")
        self._tried = ColumnDataSource(no_data("x y"), name="guesses")
        self._latest = ColumnDataSource(no_data("x y"))
        self._curve = ColumnDataSource(no_data("x y"), name="puzzle curve")
        self._truth = ColumnDataSource(no_data("x"), name="puzzle truth")
        plot.line(source=self._curve, color=BLUE, line_width=3)
        truth = plot.vspan(source=self._truth, color=ORANGE, line_width=2.5)
        tried = plot.scatter(source=self._tried, color=GREY, size=9)
        latest = plot.scatter(source=self._latest, color=BLUE, size=14)
        add_legend(plot, {"Guess": latest, "Earlier": tried, "True p": truth})
        plot.xaxis.ticker.desired_num_ticks = 4

    def show(self, curve: Curve, guesses: Sequence[float], true_p: float | None) -> None:
        """Until `true_p` is given, nothing is drawn or scaled from any part of the curve but the guesses."""
        x = np.array(guesses)
        y = curve.at(x)
        self._tried.data, self._latest.data = {"x": x, "y": y}, {"x": x[-1:], "y": y[-1:]}
        if true_p is None:
            self._curve.data, self._truth.data = no_data("x y"), no_data("x")
            low, high, top = 0.0, 1.05 * curve.p[-1], y.max()
            bottom = min(max(y.min(), top - _MOST_DEPTH), y[-1], top - 10)
        else:
            low, high = min(x[-1], true_p) - _CLOSE, max(x[-1], true_p) + _CLOSE
            p = np.linspace(max(low, curve.p[0]), min(high, curve.p[-1]), 200)
            self._curve.data, self._truth.data = {"x": p, "y": curve.at(p)}, {"x": [true_p]}
            top, bottom = curve.maximum, min(y[-1], curve.maximum - 15)
        prune_legend(self.figure)
        set_range(self.figure.x_range, low, high)
        set_range(self.figure.y_range, bottom - (top - bottom) / 10, top + (top - bottom) / 10)
