"""A recorded unit's intervals on a log axis, since they run from a millisecond to minutes."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, Range1d
from bokeh.models.annotations.geometry import BoxAnnotation
from numpy.typing import NDArray

from sbi_dash.plots.screen import time_span
from sbi_dash.plots.style import GREY, ORANGE, new_figure, no_data, set_range
from sbi_dash.spikes.correlograms import intervals
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.summary import REFRACTORY_SECONDS
from sbi_dash.spikes.wording import counted

_BARS = 50
_FINEST_SECONDS = 1e-7


@dataclass(frozen=True, eq=False)
class LogIntervals:
    """Seconds. `density` is the share of intervals per factor of ten."""

    count: int
    median: float
    edges: NDArray[np.float64]
    density: NDArray[np.float64]

    def describe(self) -> str:
        if not self.count:
            return "No intervals: it never fired twice in one epoch."
        shaded = f"Shaded: the refractory {time_span(REFRACTORY_SECONDS)}."
        return f"{counted(self.count, 'interval')} before binning, median {time_span(self.median)}. {shaded}"


def log_intervals_of(recording: Recording, name: str) -> LogIntervals:
    seconds = intervals(recording, name)
    if not len(seconds):
        return LogIntervals(0, math.nan, np.array([0.01]), np.zeros(0))
    ticks = np.maximum(np.rint(seconds / _FINEST_SECONDS), 1)
    distinct = np.unique(ticks)
    # Edges lie halfway between the values that the clock can give, or short intervals would show a comb.
    clock = np.diff(distinct, prepend=0).min()
    steps = np.geomspace(round(distinct[0] / clock), round(distinct[-1] / clock) + 1, _BARS + 1)
    edges = (np.unique(np.rint(steps)) - 0.5) * clock
    density = np.histogram(ticks, edges)[0] / (len(ticks) * np.diff(np.log10(edges)))
    return LogIntervals(len(ticks), float(np.median(seconds)), edges * _FINEST_SECONDS, density)


class LogIntervalChart:
    def __init__(self) -> None:
        ranges = {"x_range": Range1d(start=1, end=1000), "y_range": Range1d()}
        self.figure = plot = new_figure(
            "Interval (ms)", "Share per decade", height=190, x_axis_type="log", **ranges
        )
        plot.xaxis.formatter = CustomJSTickFormatter(code="return String(Number(tick.toPrecision(6)))")
        plot.add_layout(
            BoxAnnotation(right=1000 * REFRACTORY_SECONDS, fill_color=GREY, fill_alpha=0.2, line_color=None)
        )
        self._bars = ColumnDataSource(no_data("left right top"), name="log intervals")
        plot.quad(
            source=self._bars, bottom=0, fill_color=ORANGE, fill_alpha=0.7, line_color=None, name="Observed"
        )

    def show(self, shown: LogIntervals) -> None:
        edges = 1000 * shown.edges
        self._bars.data = {"left": edges[:-1], "right": edges[1:], "top": shown.density}
        set_range(self.figure.x_range, min(edges[0], 0.7), max(1.2 * edges[-1], 150))
        set_range(self.figure.y_range, 0, 1.1 * shown.density.max(initial=0) or 1)
