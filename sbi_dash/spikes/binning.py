"""From spike times to the model's time steps."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.jit import jit
from sbi_dash.spikes.statistics import BLOCKS, TrainStatistics, block_ends
from sbi_dash.spikes.threads import for_each

STEP_SECONDS = 0.001
MAX_BIN = 10**14
BIN_TOLERANCE = 1e-6
"""A time this share of a bin below an edge counts as on it."""


@jit
def bin_of(seconds: float, bins_per_second: float) -> int:
    """The half-open bin of a time. 0.043 s is in bin 43, although its float lies a hair below."""
    position = seconds * bins_per_second
    return math.floor(position + (BIN_TOLERANCE + 1e-15 * abs(position)))


@jit
def bins_of(times: NDArray[np.float64], bin_width: float) -> NDArray[np.int64]:
    bins = np.empty(len(times), np.int64)
    for spike in range(len(times)):
        bins[spike] = bin_of(times[spike], 1 / bin_width)
    return bins


def bin_edges(epochs: NDArray[np.float64], bin_width: float) -> NDArray[np.int64]:
    """Each epoch's first bin and the bin after its last, shape (k, 2)."""
    if (np.abs(epochs) > MAX_BIN * bin_width).any():
        raise InputError(
            f"A time of {np.abs(epochs).max():g} s is too large for bins of {bin_width:g} s. "
            "Check the time unit."
        )
    return np.column_stack([bins_of(epochs[:, 0].copy(), bin_width), -bins_of(-epochs[:, 1], bin_width)])


def spans_in(times: NDArray[np.float64], epochs: NDArray[np.float64], bin_width: float) -> NDArray[np.intp]:
    """Where each epoch starts and stops in a sorted train. A spike on a bound is where `bin_of` puts it."""
    return np.searchsorted(times, epochs - BIN_TOLERANCE * bin_width)


def summarise_trains(
    trains: Sequence[NDArray[np.float64]], epochs: NDArray[np.float64], bin_width: float, skip: int = 0
) -> TrainStatistics:
    """Bin sorted trains and sum them up, leaving out the first `skip` observed bins.

    Spikes that share a bin count once, and no interval spans two epochs.
    """
    edges = bin_edges(epochs, bin_width)
    ends = np.cumsum(edges[:, 1] - edges[:, 0])
    steps = int(ends[-1]) - skip if len(ends) else 0
    # Adding an epoch's shift to a bin gives its position among the bins that are kept.
    shifts = ends - edges[:, 1] - skip
    counts = np.zeros((len(trains), BLOCKS), np.int64)
    sums = np.zeros((len(trains), 4))
    blocks = block_ends(steps)

    def add_up(index: int) -> None:
        spans = spans_in(trains[index], epochs, bin_width)
        _sum_train(trains[index], spans, shifts, 1 / bin_width, blocks, counts[index], sums[index])

    for_each(add_up, trains)
    unobserved = round(steps + skip - float(np.diff(epochs).sum()) / bin_width, 3)
    return TrainStatistics(steps, counts, sums, unobserved * steps / max(steps + skip, 1))


@jit
def _sum_train(
    times: NDArray[np.float64],
    spans: NDArray[np.int64],
    shifts: NDArray[np.int64],
    bins_per_second: float,
    blocks: NDArray[np.int64],
    counts: NDArray[np.int64],
    sums: NDArray[np.float64],
) -> None:
    block, in_block, intervals, total = 0, 0, 0, 0
    squares, logs, product = 0.0, 0.0, 1.0
    for epoch in range(len(spans)):
        previous, shift = -1, shifts[epoch]
        for seconds in times[spans[epoch, 0] : spans[epoch, 1]]:
            position = bin_of(seconds, bins_per_second) + shift
            if position <= previous:
                continue
            while position >= blocks[block] and block < BLOCKS - 1:
                counts[block] = in_block
                block, in_block = block + 1, 0
            in_block += 1
            if previous >= 0:
                interval = position - previous
                intervals += 1
                total += interval
                squares += float(interval) * interval
                product *= interval  # One logarithm serves hundreds of intervals.
                if product > 1e280:
                    logs, product = logs + math.log(product), 1.0
            previous = position
    counts[block] = in_block
    sums[0], sums[1], sums[2], sums[3] = intervals, total, squares, logs + math.log(product)
