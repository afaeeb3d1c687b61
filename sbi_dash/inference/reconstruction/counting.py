"""The correlograms of all pairs at once.

A train becomes words of 64 steps, of which only those with a spike are kept. So dense trains are
compared 64 steps at a time, and sparse ones only where both fire.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.model.simd import count_ones
from sbi_dash.progress import Progress
from sbi_dash.spikes.binning import bin_edges, bin_of
from sbi_dash.spikes.recording import Recording

LAGS = 32
_PAIRS_AT_ONCE = 2_000_000


def count_pairs(recording: Recording, progress: Progress) -> NDArray[np.int64]:
    """[j, i, lag] counts the bins in which j fires and i fires `lag` bins later, within one epoch."""
    edges = bin_edges(recording.epochs, recording.bin_width)
    # The epochs are laid end to end, too far apart for a pair to span two.
    shifts = np.cumsum(edges[:, 1] - edges[:, 0] + LAGS) - edges[:, 1]
    packed = []
    for unit in recording.selected:
        progress(0)
        packed.append(_pack(unit.times, recording.epoch_spans(unit), shifts, 1 / recording.bin_width))
    places, words = map(np.concatenate, zip(*packed, strict=True))
    units = np.repeat(np.arange(len(packed)), [len(train) for train, _ in packed])
    order = np.argsort(places, kind="stable")
    places, words, units = places[order], words[order], units[order]
    starts = np.searchsorted(places, places)

    counts = np.zeros((len(packed), len(packed), LAGS), np.int64)
    chunk = _PAIRS_AT_ONCE // len(packed)
    for first in range(0, len(places), chunk):
        progress(first / len(places))
        # One source unit at a time, so that its counts stay in the cache.
        sources = first + np.argsort(units[first : first + chunk], kind="stable")
        _add_pairs(places, words, units, sources, starts, counts)
    return counts


def chances(recording: Recording) -> NDArray[np.int64]:
    """For each lag, how many pairs of bins lie that far apart within one epoch."""
    lengths = np.diff(bin_edges(recording.epochs, recording.bin_width))
    return np.maximum(lengths - np.arange(LAGS), 0).sum(axis=0)


@jit
def _pack(
    times: NDArray[np.float64], spans: NDArray[np.int64], shifts: NDArray[np.int64], bins_per_second: float
) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    places, words = np.empty(len(times), np.int64), np.empty(len(times), np.uint64)
    used, place, word = 0, -1, np.uint64(0)
    for epoch in range(len(spans)):
        for seconds in times[spans[epoch, 0] : spans[epoch, 1]]:
            position = bin_of(seconds, bins_per_second) + shifts[epoch]
            if position >> 6 != place:
                used, place, word = used + 1, position >> 6, np.uint64(0)
            word |= np.uint64(1) << np.uint64(position & 63)
            places[used - 1], words[used - 1] = place, word
    return places[:used].copy(), words[:used].copy()


@jit
def _add_pairs(
    places: NDArray[np.int64],
    words: NDArray[np.uint64],
    units: NDArray[np.int64],
    sources: NDArray[np.int64],
    starts: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> None:
    shifted = np.empty((2, LAGS), np.uint64)  # What stays in the word, and what spills into the next.
    for source in sources:
        place, word, ours = places[source], words[source], counts[units[source]]
        for lag in range(LAGS):
            shifted[0, lag] = word << np.uint64(lag)
            shifted[1, lag] = word >> np.uint64(1) >> np.uint64(63 - lag)
        for target in range(starts[source], len(places)):
            if places[target] > place + 1:
                break
            theirs, row, lagged = words[target], ours[units[target]], shifted[places[target] - place]
            for lag in range(len(row)):
                row[lag] += np.int64(count_ones(lagged[lag] & theirs))
