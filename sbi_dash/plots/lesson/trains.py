"""A short stretch of spike trains, of observed neurons and of hidden ones."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource
from numpy.typing import NDArray

from sbi_dash.plots.lesson.frame import HEIGHT, lesson_figure
from sbi_dash.plots.style import GREY, ORANGE, no_data, set_range


class TrainChart:
    def __init__(self, y_label: str, name: str) -> None:
        self.figure = plot = lesson_figure("Time (ms)", y_label)
        plot.grid.visible = False
        plot.axis.ticker.min_interval = 1
        self._hidden = ColumnDataSource(no_data("x y"), name="hidden spikes")
        self._observed = ColumnDataSource(no_data("x y"), name=name)
        plot.scatter(source=self._hidden, marker="square", size=2, color=GREY, alpha=0.55, line_color=None)
        self._ticks = plot.scatter(source=self._observed, marker="dash", angle=np.pi / 2, color=ORANGE).glyph

    def show(self, fired: NDArray[np.bool_], observed: NDArray[np.bool_] | bool = True) -> None:
        """`fired` has shape (steps, neurons), and `observed` marks the neurons to draw in colour."""
        steps, neurons = fired.shape
        for source, shown in ((self._observed, observed), (self._hidden, np.logical_not(observed))):
            step, neuron = np.nonzero(fired & shown)
            source.data = {"x": step.astype(np.int16) + 1, "y": neuron.astype(np.int16) + 1}
        few = len(self._observed.data["x"]) < 1000
        self._ticks.update(
            size=float(np.clip(0.6 * HEIGHT / neurons, 8 if few else 3, 24)), line_width=1 + few
        )
        set_range(self.figure.x_range, 0.5, steps + 0.5)
        set_range(self.figure.y_range, neurons + 0.5, 0.5)
