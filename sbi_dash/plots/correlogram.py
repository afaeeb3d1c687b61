"""Auto- and cross-correlograms."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from bokeh.models import ColumnDataSource, Range1d
from numpy.typing import NDArray

from sbi_dash.plots.screen import time_span
from sbi_dash.plots.style import GREY, new_figure, no_data, set_range
from sbi_dash.spikes.correlograms import correlogram
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.wording import counted

_MOST_BARS_A_SIDE, _FEWEST_BARS_A_SIDE = 50, 5
_MAX_PAIRS = 2e8


@dataclass(frozen=True, eq=False)
class Correlogram:
    """Seconds. `chance` is a bar's count for independent, steady trains; `share` is of the time used."""

    lags: NDArray[np.float64]
    counts: NDArray[np.int64]
    bar: float
    chance: float
    share: float

    def describe(self) -> str:
        part = f", from the first {100 * self.share:.2g}% of the time" if self.share < 1 else ""
        return f"{counted(int(self.counts.sum()), 'pair')} in {time_span(self.bar)} bars{part}."


def correlogram_of(recording: Recording, reference: str, target: str, window: float) -> Correlogram:
    # Whole bins to a bar, or times on a grid would show a comb.
    bar = recording.bin_width * max(1, round(window / _MOST_BARS_A_SIDE / recording.bin_width))
    window = max(window, _FEWEST_BARS_A_SIDE * bar)
    # A wrong time unit can put millions of spikes within one window.
    share = min(1, _MAX_PAIRS / max(_pairs_per_second(recording, reference, target) * 2 * window, 1))
    if share < 1:
        start, stop = recording.epochs[0, 0], recording.epochs[-1, 1]
        recording = recording.between(stop=start + share * (stop - start))
    lags, counts = correlogram(recording.with_bin_width(bar), reference, target, window=window)
    return Correlogram(lags, counts, bar, _pairs_per_second(recording, reference, target) * bar, share)


def _pairs_per_second(recording: Recording, reference: str, target: str) -> float:
    """Per second of lag, if the trains were independent and steady."""
    pair = (unit for unit in recording.units if unit.name in (reference, target))
    spikes = {unit.name: float(np.diff(recording.epoch_spans(unit)).sum()) for unit in pair}
    seconds = float(np.diff(recording.epochs).sum())
    return spikes[reference] * spikes[target] / seconds if seconds else 0


class CorrelogramChart:
    def __init__(self, name: str, colour: str) -> None:
        self.figure = plot = new_figure(
            "Lag (ms)", "Spike pairs", height=190, x_range=Range1d(), y_range=Range1d()
        )
        plot.xgrid.visible = False
        self._bars = ColumnDataSource(no_data("left right top"), name=name)
        self._chance = ColumnDataSource(no_data("y"))
        # Not `varea_step`, which hangs the browser when it has no data.
        plot.quad(
            source=self._bars, bottom=0, fill_color=colour, fill_alpha=0.7, line_color=None, name="Observed"
        )
        plot.hspan(
            "y", source=self._chance, line_color=GREY, line_dash="dashed", line_width=1.5, name="Chance"
        )

    def show(self, shown: Correlogram) -> None:
        left, right = 1000 * (shown.lags - shown.bar / 2), 1000 * (shown.lags + shown.bar / 2)
        self._bars.data = {"left": left, "right": right, "top": shown.counts.astype(np.float64)}
        self._chance.data = {"y": [shown.chance]}
        set_range(self.figure.x_range, left[0], right[-1])
        set_range(self.figure.y_range, 0, 1.1 * max(shown.counts.max(), shown.chance, 1))
