"""Connections among the observed units, as a matrix."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, FixedTicker, HoverTool, Range1d
from numpy.typing import NDArray

from sbi_dash.inference.reconstruction import Reconstruction
from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.style import BLUE, GREY, ORANGE, new_figure, no_data, set_range
from sbi_dash.spikes.wording import shortened

_MOST_LABELS = 20


class ConnectionChart:
    def __init__(self, name: str, height: int = 320) -> None:
        self.figure = plot = new_figure(
            "To unit", "From unit", height=height, x_range=Range1d(), y_range=Range1d()
        )
        self._marks = ColumnDataSource(no_data("x y source target z colour alpha"), name=name)
        self._diagonal = ColumnDataSource(no_data("x"))
        self._labels = CustomJSTickFormatter(args={"names": []}, code="return names[tick] ?? ''")
        self._ticks = FixedTicker(ticks=[])
        plot.axis.formatter, plot.axis.ticker = self._labels, self._ticks
        plot.grid.ticker = self._ticks
        plot.xaxis.major_label_orientation = math.pi / 3
        decoration(plot.rect("x", "x", 1, 1, source=self._diagonal, color=GREY, alpha=0.15, line_color=None))
        look = {"color": "colour", "fill_alpha": "alpha", "line_width": 1.5}
        marks = plot.rect("x", "y", 0.78, 0.78, source=self._marks, **look)
        self._numbers: Columns = {}
        give_numbers(marks, lambda: self._numbers)
        tips = [("From", "@source"), ("To", "@target"), ("z", "@z{0.0}")]
        plot.add_tools(HoverTool(renderers=[marks], tooltips=tips))

    def show_detected(self, found: Reconstruction, truth: NDArray[np.bool_] | None = None) -> None:
        """A detection that the truth lacks is orange."""
        false = np.zeros_like(found.connected) if truth is None else ~truth
        self._show(found, found.connected, np.where(false, ORANGE, BLUE))

    def show_truth(self, found: Reconstruction, truth: NDArray[np.bool_]) -> None:
        """A connection that was missed is hollow."""
        self._show(found, truth, np.full(truth.shape, BLUE))

    def _show(self, found: Reconstruction, marked: NDArray[np.bool_], colours: NDArray[np.str_]) -> None:
        sources, targets = np.nonzero(marked)
        self._marks.data = {
            **{"x": targets.tolist(), "y": sources.tolist(), "z": found.scores[marked]},
            "source": [shortened(found.names[unit]) for unit in sources],
            "target": [shortened(found.names[unit]) for unit in targets],
            "colour": colours[marked].tolist(),
            "alpha": np.where(found.connected[marked], 1, 0.1),
        }
        names = np.array(found.names, dtype=object)
        self._numbers = {
            "Series": np.where(found.connected[marked], "Detected", "Missed"),
            "From unit": names[sources],
            "To unit": names[targets],
            "z": found.scores[marked],
        }
        self._label(found.names)

    def _label(self, names: Sequence[str]) -> None:
        units = len(names)
        self._diagonal.data = {"x": list(range(units))}
        self._labels.args = {"names": [shortened(name, 10) for name in names]}
        self._ticks.ticks = list(range(0, units, math.ceil(units / _MOST_LABELS)))
        set_range(self.figure.x_range, -0.5, units - 0.5)
        set_range(self.figure.y_range, units - 0.5, -0.5)
