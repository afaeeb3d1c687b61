"""Every neuron's statistics, summed up while the network runs, without listing its spikes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.model.network import Network
from sbi_dash.model.raster import Raster
from sbi_dash.model.simd import load, store, view, where
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.statistics import Sample, TrainStatistics, block_ends, warm_up_steps

_LANES = 64
_MASK_BYTES = _LANES // 8
_STRETCH = 128  # The product of the intervals that end within so many steps fits a float32.


def sample_of(
    network: Network, steps: int, progress: Progress, watch: Callable[[Raster], Any] = lambda raster: None
) -> Sample:
    """All neurons of a network that has not yet run, as `infer` takes them."""
    whole, settled = measure(network, [(0, steps), (warm_up_steps(steps), steps)], progress, watch)
    return Sample(tuple(map(str, range(network.graph.n))), whole, settled, STEP_SECONDS)


def measure(
    network: Network,
    windows: Sequence[tuple[int, int]],
    progress: Progress = ignore_progress,
    watch: Callable[[Raster], Any] = lambda raster: None,
) -> list[TrainStatistics]:
    """Advance the network and give all neurons' statistics in each window (start, stop) of steps.

    `watch` sees every chunk of spikes on the way, and must copy any that it keeps.
    """
    n, last = network.graph.n, max(stop for _, stop in windows)
    tallies = {start: _Tally(n) for start, _ in windows}  # Windows that start together share one.
    marks = [[start, *(start + block_ends(stop - start)).tolist()] for start, stop in windows]
    edges, sums, buffer = np.unique(marks), {}, network.new_buffer(last)
    counts = np.zeros((len(edges) - 1, n), np.int32)

    def between(*steps: int) -> NDArray[np.int64]:
        """Shape (n, len(steps) − 1)."""
        pairs = pairwise(np.searchsorted(edges, steps))
        return np.column_stack([counts[first:end].sum(axis=0, dtype=np.int64) for first, end in pairs])

    for end in sorted(set().union(*windows)):
        for raster in network.run_to(end, buffer=buffer):
            watch(raster)
            raster.add_counts(edges, counts)
            for start in {start for start, stop in windows if start <= raster.start < stop}:
                tallies[start].add(raster)
            progress(raster.stop / last)
        for start, stop in windows:
            if stop == end:
                sums[start, stop] = tallies[start].interval_sums(between(start, stop)[:, 0])
    return [
        TrainStatistics(b - a, between(*own), sums[a, b]) for (a, b), own in zip(windows, marks, strict=True)
    ]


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
