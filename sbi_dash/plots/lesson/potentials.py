"""The potentials of a few neurons, seen through a window that the browser moves."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, FixedTicker, Range1d
from numpy.typing import NDArray

from sbi_dash.plots.lesson.frame import add_legend, lesson_figure
from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.style import BLUE, ORANGE, no_data

WINDOW = 30
_ROW_SHARE = 0.8


class PotentialChart:
    """Holds the whole run. learn-player.js finds the time axis by name, and keeps its moves to itself."""

    def __init__(self, neurons: int) -> None:
        time = Range1d(start=0.5, end=WINDOW + 0.5, name="lesson time", syncable=False)
        rows = Range1d(start=-neurons - 0.15, end=0)
        self.figure = plot = lesson_figure("Step t", "Potential V of neuron", x_range=time, y_range=rows)
        plot.yaxis.ticker = plot.ygrid.ticker = FixedTicker(ticks=list(range(-neurons, 0)))
        plot.yaxis.formatter = CustomJSTickFormatter(code="return String(-tick)")
        plot.xaxis.formatter = CustomJSTickFormatter(code="return tick < 0 ? '' : String(tick)")
        self._lines = ColumnDataSource(no_data("xs ys"), name="lesson potentials")
        self._spikes = ColumnDataSource(no_data("x0 y0 y1"))
        lines = plot.multi_line(source=self._lines, color=BLUE, line_width=2.5)
        spikes = plot.segment(source=self._spikes, x1="x0", color=ORANGE, line_width=3.5)
        add_legend(plot, {"Potential": lines, "Spike": spikes})
        self._numbers: Columns = {}
        give_numbers(lines, lambda: self._numbers)
        decoration(spikes)

    def show(self, potentials: NDArray[np.float32], fired: NDArray[np.bool_]) -> None:
        """Both have shape (steps, neurons), and hold V and X at the same t."""
        steps, neurons = potentials.shape
        floors = -1.0 - np.arange(neurons)
        levels = floors + _ROW_SHARE * potentials / max(potentials.max(), 1e-9)
        times = np.repeat(np.arange(steps + 1, dtype=np.float32), 2)[1:-1]
        self._lines.data = {"xs": [times] * neurons, "ys": list(np.repeat(levels.T, 2, axis=1))}
        t, neuron = np.indices(fired.shape).reshape(2, -1)
        self._numbers = {"Step t": t, "Neuron": neuron + 1, "V": potentials.ravel(), "X": fired.ravel() * 1}
        step, row = np.nonzero(fired)
        self._spikes.data = {"x0": step, "y0": floors[row], "y1": floors[row] + _ROW_SHARE}
