"""Many intervals side by side, with those that miss the truth picked out."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource
from numpy.typing import NDArray

from sbi_dash.inference.features import Floats
from sbi_dash.plots.lesson.frame import add_legend, lesson_figure, prune_legend
from sbi_dash.plots.likelihood import P_LABEL
from sbi_dash.plots.style import BLUE, ORANGE, PURPLE, no_data, set_range


class CoverageChart:
    def __init__(self, true_p: float) -> None:
        self.figure = plot = lesson_figure("Network", P_LABEL)
        plot.xgrid.visible = False
        self._true_p = true_p
        self._hits = ColumnDataSource(no_data("x0 y0 y1"), name="lesson hits")
        self._misses = ColumnDataSource(no_data("x0 y0 y1 y"), name="lesson misses")
        hits = plot.segment(source=self._hits, x1="x0", color=BLUE, alpha=0.5, line_width=3)
        plot.segment(source=self._misses, x1="x0", color=PURPLE, line_width=4)
        misses = plot.scatter(source=self._misses, x="x0", marker="diamond", size=14, color=PURPLE)
        truth = plot.hspan(y=[true_p], color=ORANGE, line_width=2.5)
        add_legend(plot, {"Holds the true p": hits, "Misses it": misses, "True p": truth})

    def show(self, intervals: Floats, missed: NDArray[np.bool_]) -> None:
        """`intervals` has shape (networks, 2)."""
        columns = {"x0": np.arange(1, len(intervals) + 1), "y0": intervals[:, 0], "y1": intervals[:, 1]}
        middles = intervals.mean(axis=1)
        self._hits.data = {name: column[~missed] for name, column in columns.items()}
        self._misses.data = {name: column[missed] for name, column in (columns | {"y": middles}).items()}
        # Scaled by the estimates where possible, so that the axis holds still while the level moves.
        reach = 1.05 * max(5.5 * middles.std(), np.abs(intervals - self._true_p).max())
        prune_legend(self.figure)
        set_range(self.figure.x_range, 0, len(intervals) + 1)
        set_range(self.figure.y_range, self._true_p - reach, self._true_p + reach)
