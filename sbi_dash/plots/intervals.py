"""A spike train's interval histogram, with its gamma fit."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from bokeh.models import ColumnDataSource, Range1d
from numpy.typing import NDArray

from sbi_dash.plots.style import BLUE, ORANGE, new_figure, no_data, set_range
from sbi_dash.spikes.binning import bin_edges, bins_of
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.wording import counted

_MAX_BARS = 45
_FEWEST_TO_FIT = 10


@dataclass(frozen=True, eq=False)
class Intervals:
    """Times are in milliseconds. `shape` is NaN where there is no fit."""

    count: int
    edges: NDArray[np.float64]
    density: NDArray[np.float64]
    mean: float
    cv: float
    shape: float

    def gamma_density(self, at: NDArray[np.float64]) -> NDArray[np.float64]:
        rate = self.shape / self.mean
        return rate * np.exp((self.shape - 1) * np.log(rate * at) - rate * at - math.lgamma(self.shape))

    def describe(self) -> str:
        if not self.count:
            return "No intervals: it fired less than twice."
        text = f"{counted(self.count, 'interval')}, mean {self.mean:,.1f} ms"
        if math.isnan(self.shape):
            return f"{text}: too {'few' if self.count < _FEWEST_TO_FIT else 'regular'} for a gamma fit."
        return f"{text}, CV {self.cv:.2f}, gamma shape {self.shape:,.2f}."


def intervals_of(recording: Recording, name: str) -> Intervals:
    """One unit's intervals as inference sees them: in whole bins, and never across epochs."""
    alone = recording.select([name])
    bins = np.unique(bins_of(alone.observed_times(alone.selected[0]), alone.bin_width))
    epoch = np.searchsorted(bin_edges(alone.epochs, alone.bin_width)[:, 1], bins, side="right")
    gaps = np.diff(bins)[np.diff(epoch) == 0]
    if not len(gaps):
        return Intervals(0, np.zeros(1), np.zeros(0), math.nan, math.nan, math.nan)
    longest = math.ceil(np.quantile(gaps, 0.999))
    width = math.ceil(longest / _MAX_BARS)  # Whole bins to a bar, or some bars would be falsely tall.
    edges = 0.5 + np.arange(0, longest + 2 * width, width)
    ms = 1000 * alone.bin_width
    density = np.histogram(gaps, edges)[0] / (len(gaps) * width * ms)
    shape = alone.statistics.shapes[0] if len(gaps) >= _FEWEST_TO_FIT else math.nan
    return Intervals(len(gaps), edges * ms, density, gaps.mean() * ms, alone.statistics.cvs[0], shape)


class IntervalChart:
    def __init__(self) -> None:
        self.figure = plot = new_figure(
            "Interval (ms)", "Density (per ms)", x_range=Range1d(), y_range=Range1d()
        )
        plot.xgrid.visible = False
        self._bars = ColumnDataSource(no_data("left right top"), name="intervals")
        self._fit = ColumnDataSource(no_data("x y"))
        plot.quad(source=self._bars, bottom=0, color=ORANGE, fill_alpha=0.45, legend_label="Observed")
        plot.line(source=self._fit, color=BLUE, line_width=2, legend_label="Gamma fit")

    def show(self, intervals: Intervals) -> None:
        edges, top = intervals.edges, intervals.density.max(initial=0)
        self._bars.data = {"left": edges[:-1], "right": edges[1:], "top": intervals.density}
        if math.isnan(intervals.shape):
            self._fit.data = no_data("x y")
        else:
            at = np.linspace(edges[0], edges[-1], 200)
            self._fit.data = {"x": at, "y": intervals.gamma_density(at)}
            top = max(top, min(np.max(self._fit.data["y"]), 1.5 * top))
        set_range(self.figure.x_range, 0, edges[-1] or 1)
        set_range(self.figure.y_range, 0, 1.12 * top or 1)
