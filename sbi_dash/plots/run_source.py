"""A simulated run as a source of raster screens."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from sbi_dash.model.cost import step_seconds
from sbi_dash.model.run import Run
from sbi_dash.plots.screen import MAX_COLUMNS, MAX_SPIKES, Screen, Window, close_up
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import BIN_TOLERANCE, STEP_SECONDS

_ENOUGH_COLUMNS = 80
_REPLAY_SECONDS = 0.4


def steps_in(run: Run, window: Window) -> tuple[int, int]:
    """The first step in the window, and the one after its last. There is always at least one."""
    start, stop = (math.ceil(seconds / STEP_SECONDS - BIN_TOLERANCE) for seconds in window[:2])
    start = min(max(start, 0), run.steps - 1)
    return start, min(max(stop, start + 1), run.steps)


def replayable_steps(run: Run, seconds: float = _REPLAY_SECONDS) -> int:
    """How many steps can be simulated again while the visitor waits."""
    return max(50, int(seconds / step_seconds(run.model)))


class RunSource:
    """Wide windows come from the counts that the run kept, and narrow ones are simulated again."""

    noun = "neuron"
    resolution = STEP_SECONDS

    def __init__(self, run: Run) -> None:
        self.run = run
        self.whole = Window(0, run.steps * STEP_SECONDS, 0, run.model.n)

    def row_name(self, row: int) -> str:
        return str(row)

    def close_up(self) -> Window:
        run = self.run
        if run.state == "died out":  # Show its whole life, and the silence after it.
            steps = max(50, 1.5 * (run.last_spike or 0))
            return Window(0, steps * STEP_SECONDS, 0, run.model.n).inside(self.whole)
        window = close_up(self.whole, run.rates.mean() / STEP_SECONDS)
        return window._replace(stop=min(window.stop, replayable_steps(run) // 2 * STEP_SECONDS))

    def screen(self, window: Window, progress: Progress = ignore_progress) -> Screen:
        run = self.run
        start, stop = steps_in(run, window)
        first, last = np.searchsorted(run.marks, start, "right") - 1, np.searchsorted(run.marks, stop)
        few = run.counts[first:last, window.low : window.high].sum() <= MAX_SPIKES
        costly = stop - start > replayable_steps(run) and last - first > 2
        detailed = last - first >= _ENOUGH_COLUMNS and stop - start > 10 * MAX_COLUMNS and not few
        if costly or detailed:
            edges, counts, spikes = run.marks[first : last + 1], run.counts[first:last], None
        else:
            width = math.ceil((stop - start) / MAX_COLUMNS)
            # Bins keep their place as the window moves, so that the picture does not shimmer.
            edges = np.r_[start - start % width : stop : width, stop]
            counts, spikes = self._replay(edges, window, start, progress)
        seconds = np.diff(edges) * STEP_SECONDS
        density = window.band_means(counts.T[window.low : window.high]) / seconds
        # A spike is drawn at its step's time, so each bin begins half a step earlier.
        return Screen(window, (edges - 0.5) * STEP_SECONDS, density, counts.mean(axis=1) / seconds, spikes)

    def _replay(
        self, edges: NDArray[np.int64], window: Window, start: int, progress: Progress
    ) -> tuple[NDArray[np.int32], tuple[NDArray[np.float64], NDArray[np.int64]] | None]:
        """Every neuron's count in each bin, and the window's spikes unless they are too many."""
        counts = np.zeros((len(edges) - 1, self.run.model.n), np.int32)
        rows = np.arange(window.low, window.high)
        steps, owners, found = [], [], 0
        for raster in self.run.replay(edges[0], edges[-1]):
            raster.add_counts(edges, counts)
            found += int(raster.counts[rows].sum())
            if found <= MAX_SPIKES:
                steps.append(np.concatenate(raster.spike_steps(rows)))
                owners.append(np.repeat(rows, raster.counts[rows]))
            progress((raster.stop - edges[0]) / (edges[-1] - edges[0]))
        if found > MAX_SPIKES:
            return counts, None
        at, owner = np.concatenate(steps).astype(np.float64), np.concatenate(owners)
        return counts, (at[at >= start] * STEP_SECONDS, owner[at >= start])
