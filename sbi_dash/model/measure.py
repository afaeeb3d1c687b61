"""Every neuron's statistics, summed up while the network runs, without listing its spikes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.model.network import Network
from sbi_dash.model.raster import Raster
from sbi_dash.model.simd import load, store, view, where
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.statistics import TrainStatistics, block_ends

_LANES = 64
_MASK_BYTES = _LANES // 8
_STRETCH = 128  # The product of the intervals that end within so many steps fits a float32.


def measure(
    network: Network,
    windows: Sequence[tuple[int, int]],
    progress: Progress = ignore_progress,
    watch: Callable[[Raster], Any] = lambda raster: None,
) -> list[TrainStatistics]:
    """Advance the network and give all neurons' statistics in each window (start, stop) of steps.

    `watch` sees every chunk of spikes on the way.
    """
    n, last = network.graph.n, max(stop for _, stop in windows)
    tallies = {start: _Tally(n) for start, _ in windows}  # Windows that start together share one.
    marks = [[start, *(start + block_ends(stop - start)).tolist()] for start, stop in windows]
    counts, counts_at, sums = np.zeros(n, np.int64), {}, {}
    for mark in sorted(set().union(*marks)):
        for raster in network.run_to(mark):
            watch(raster)
            counts = counts + raster.counts
            for start in {start for start, stop in windows if start <= raster.start < stop}:
                tallies[start].add(raster)
            progress(raster.stop / last)
        counts_at[mark] = counts
        for start, stop in windows:
            if stop == mark:
                sums[start, stop] = tallies[start].interval_sums(counts - counts_at[start])
    blocks: list[Any] = [np.diff(np.column_stack([counts_at[mark] for mark in own])) for own in marks]
    return [TrainStatistics(b - a, own, sums[a, b]) for (a, b), own in zip(windows, blocks, strict=True)]


class _Tally:
    """Running sums over each neuron's intervals."""

    def __init__(self, n: int) -> None:
        self.n = n
        width = n + -n % _LANES
        self.ages = np.full(width, -np.inf, np.float32)  # Steps since the last spike, if there was one.
        self.sums = np.zeros((3, width))
        self.products = np.ones(width)

    def add(self, raster: Raster) -> None:
        _add(raster.bits[:-1], self.ages, self.sums, self.products, np.empty((3, _LANES), np.float32))

    def interval_sums(self, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        total, squares, logs = self.sums[:, : self.n]
        logs = logs + np.log(self.products[: self.n])
        return np.column_stack([np.maximum(counts - 1, 0), total, squares, logs])


@jit
def _add(
    bits: NDArray[np.uint8],
    ages: NDArray[np.float32],
    sums: NDArray[np.float64],
    products: NDArray[np.float64],
    lanes: NDArray[np.float32],
) -> None:
    for first in range(0, len(bits), _STRETCH):
        for i in range(0, len(ages), _LANES):
            age = load(ages, i, _LANES)
            total = squares = zero = where(age <= np.inf, 0, age)
            product = total + 1
            for t in range(first, min(first + _STRETCH, len(bits))):
                fired = view(load(bits, t * bits.shape[1] + (i >> 3), _MASK_BYTES), np.bool_)
                age = age + 1
                closes = fired & (zero <= age)
                total = where(closes, total + age, total)
                squares = where(closes, squares + age * age, squares)
                product = where(closes, product * age, product)
                age = where(fired, 0, age)
            store(ages, i, age)
            store(lanes, 0, total)
            store(lanes, _LANES, squares)
            store(lanes, 2 * _LANES, product)
            for lane in range(_LANES):
                at = np.uint64(i + lane)
                sums[0, at] += lanes[0, lane]
                sums[1, at] += lanes[1, lane]
                products[at] *= lanes[2, lane]
        for neuron, running in enumerate(products):
            if running > 1e260:  # One logarithm serves hundreds of intervals.
                sums[2, neuron] += math.log(running)
                products[neuron] = 1.0
