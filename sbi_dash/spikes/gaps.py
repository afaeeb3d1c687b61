"""Stretches in which no unit fires for longer than chance allows: pauses between trials, or lost data."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.spikes.recording import Recording

SHORTEST_GAP_SECONDS = 0.5
_FALSE_ALARM = 1e-4
_MAX_CELLS = 1 << 20


def common_gaps(recording: Recording) -> NDArray[np.float64]:
    """Long silences of all selected units inside the epochs, shape (k, 2), for `Recording.excluding`.

    A silence is long if it lasts half a second, and stationary Poisson trains with as many spikes would
    have one as long in fewer than 1 in 10,000 recordings. Pauses between network bursts qualify too.
    """
    epochs, width = recording.epochs, recording.bin_width
    spikes = sum(int(np.diff(recording.epoch_spans(unit)).sum()) for unit in recording.selected)
    if not spikes:
        return np.empty((0, 2))
    # n uniform spikes leave n + 1 spacings, each above a share x of the time with chance (1 - x)^n.
    share = -math.expm1(math.log(_FALSE_ALARM / (spikes + 1)) / spikes)
    shortest = max(share * float(np.diff(epochs).sum()), SHORTEST_GAP_SECONDS)
    firsts, lasts = _busy_stretches(recording, shortest)
    # A gap is made of whole bins, so that excluding it takes no spike's bin away.
    starts = (np.floor(np.r_[-math.inf, lasts] / width + 1e-3) + 1) * width
    stops = np.floor(np.r_[firsts, math.inf] / width) * width
    silences = np.column_stack([starts, stops])[stops - starts >= shortest]
    gaps = recording.within(silences).stated_epochs.clip(epochs[0, 0], epochs[-1, 1])
    return gaps[gaps[:, 1] - gaps[:, 0] >= shortest]


def _busy_stretches(recording: Recording, shortest: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The first and last spike in each occupied cell of a grid, which spares sorting all spikes."""
    start, stop = recording.epochs[0, 0], recording.epochs[-1, 1]
    cells = min(math.ceil(2 * (stop - start) / shortest), _MAX_CELLS)
    firsts, lasts = np.full(cells, math.inf), np.full(cells, -math.inf)
    for done, unit in enumerate(recording.selected, 1):
        _mark_cells(unit.times, start, cells / (stop - start), firsts, lasts)
        # A long silence would leave a whole cell empty, so once none is, the other units change nothing.
        if done.bit_count() == 1 and cells < _MAX_CELLS and (firsts <= lasts).all():
            break
    return firsts[firsts <= lasts], lasts[firsts <= lasts]


@jit
def _mark_cells(
    times: NDArray[np.float64],
    start: float,
    cells_per_second: float,
    firsts: NDArray[np.float64],
    lasts: NDArray[np.float64],
) -> None:
    for seconds in times:
        cell = int(min(max((seconds - start) * cells_per_second, 0), len(firsts) - 1))
        firsts[cell] = min(firsts[cell], seconds)
        lasts[cell] = max(lasts[cell], seconds)
