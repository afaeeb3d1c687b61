"""A recording as a source of raster screens."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.plots.screen import MAX_COLUMNS, MAX_SPIKES, Screen, Window, close_up
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import BIN_TOLERANCE
from sbi_dash.spikes.recording import Recording


class RecordingSource:
    """The selected units within the observed epochs. The rate is the mean of the units in view.

    Bins are counted by bisection, so a screen's cost hardly depends on the number of spikes.
    """

    noun = "unit"

    def __init__(self, recording: Recording) -> None:
        self._units, self._epochs = recording.selected, recording.epochs
        if not self._units or not len(self._epochs):
            raise InputError("There is nothing to draw: no unit is selected, or no time was observed.")
        self._recording = recording
        self.resolution = recording.bin_width
        self.whole = Window(float(self._epochs[0, 0]), float(self._epochs[-1, 1]), 0, len(self._units))

    def row_name(self, row: int) -> str:
        return self._units[row].name

    def close_up(self) -> Window:
        shown = self._units[:50]
        spikes = np.mean([np.diff(self._recording.epoch_spans(unit)).sum() for unit in shown])
        return close_up(self.whole, spikes / np.diff(self._epochs).sum(), len(shown))

    def screen(self, window: Window, progress: Progress = ignore_progress) -> Screen:
        edges = self._edges(window)
        # Cut the bins again at the epochs' bounds, so that each piece is wholly observed or not at all.
        bounds = self._epochs.ravel()
        cuts = np.union1d(edges, bounds[(bounds > edges[0]) & (bounds < edges[-1])])
        observed = np.searchsorted(bounds, cuts[:-1], side="right") % 2 == 1
        firsts = np.searchsorted(cuts, edges[:-1])
        seconds = np.add.reduceat(np.diff(cuts) * observed, firsts)
        seconds[seconds < 1e-3 * self.resolution] = np.nan
        cuts = (
            cuts - BIN_TOLERANCE * self.resolution
        )  # A spike on a bound is on the side that binning puts it.

        units = self._units[window.low : window.high]
        counts = np.empty((len(units), len(firsts)))
        for row, unit in enumerate(units):
            before = np.searchsorted(unit.times, cuts)
            counts[row] = np.add.reduceat((before[1:] - before[:-1]) * observed, firsts)
            progress(row / len(units))
        spikes = self._spikes(window, cuts, observed) if counts.sum() <= MAX_SPIKES else None
        return Screen(
            window, edges, window.band_means(counts) / seconds, counts.mean(axis=0) / seconds, spikes
        )

    def _edges(self, window: Window) -> NDArray[np.float64]:
        """Whole multiples of the recording's bin, or times on a grid would show false stripes."""
        width = self.resolution * math.ceil((window.stop - window.start) / self.resolution / MAX_COLUMNS)
        first = math.floor(window.start / width + 1e-9)
        return width * np.arange(
            first, max(math.ceil(window.stop / width - 1e-9), first + 1) + 1, dtype=np.float64
        )

    def _spikes(
        self, window: Window, cuts: NDArray[np.float64], observed: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        trains = []
        for unit in self._units[window.low : window.high]:
            before = np.searchsorted(unit.times, cuts)
            trains.append(unit.times[before[0] : before[-1]][np.repeat(observed, np.diff(before))])
        times = np.concatenate(trains)
        rows = np.repeat(np.arange(window.low, window.high), [len(train) for train in trains])
        start, stop = np.array(window[:2]) - BIN_TOLERANCE * self.resolution
        in_view = (times >= start) & (times < stop)
        return times[in_view], rows[in_view]
