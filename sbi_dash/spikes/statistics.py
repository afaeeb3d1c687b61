"""Per-neuron statistics, from sums that spike times and simulated rasters both provide."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from sbi_dash.cached import cached_property

BLOCKS = 8
"""Spikes are counted in this many equal stretches of time, to see drift."""


def warm_up_steps(steps: int) -> int:
    """How many of the first steps are set aside as start-up, in tables and in data alike."""
    return min(steps // 10, 10_000)


def block_ends(steps: int) -> NDArray[np.int64]:
    return np.arange(1, BLOCKS + 1) * steps // BLOCKS


@dataclass(frozen=True, eq=False)
class TrainStatistics:
    """Statistics of s trains over `steps` bins. Intervals are measured in bins.

    Attributes
    ----------
    block_counts
        Shape (s, BLOCKS): bins with a spike, in each stretch of time.
    interval_sums
        Shape (s, 4): the sums of 1, d, d² and log d over each train's intervals d.
    unobserved
        How much of the `steps` lies outside the epochs, where those begin or end inside a bin.
    """

    steps: int
    block_counts: NDArray[np.int64]
    interval_sums: NDArray[np.float64]
    unobserved: float = 0.0

    def __len__(self) -> int:
        return len(self.block_counts)

    def __getitem__(self, trains: Any) -> TrainStatistics:
        """Some of the trains, by slice, mask or index array."""
        return replace(self, block_counts=self.block_counts[trains], interval_sums=self.interval_sums[trains])

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return self.block_counts.sum(axis=1)

    @property
    def intervals(self) -> NDArray[np.float64]:
        return self.interval_sums[:, 0]

    @cached_property
    def rates(self) -> NDArray[np.float64]:
        """Spikes per bin."""
        return self.counts / max(self.steps - self.unobserved, 1)

    @cached_property
    def cvs(self) -> NDArray[np.float64]:
        """Standard deviation of the intervals over their mean; NaN with fewer than two intervals."""
        count, total, squares, _ = self.interval_sums.T
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where(count > 1, np.sqrt(np.maximum(count * squares / total**2 - 1, 0)), np.nan)

    @cached_property
    def shapes(self) -> NDArray[np.float64]:
        """Maximum-likelihood gamma shape of the intervals; NaN unless two of them differ."""
        count, total, _, logs = self.interval_sums.T
        with np.errstate(invalid="ignore", divide="ignore"):
            gap = np.log(total / count) - logs / count
        return gamma_shape(np.where((self.cvs > 0) & (gap > 0), gap, np.nan))


@dataclass(frozen=True, eq=False)
class Sample:
    """All that inference needs of a recording, under the same names. Taking some units costs nothing."""

    names: tuple[str, ...]
    statistics: TrainStatistics
    settled_statistics: TrainStatistics
    bin_width: float

    def __getitem__(self, units: Any) -> Sample:
        """Some of the units, by slice, mask or index array."""
        names = tuple(self.names[index] for index in np.arange(len(self.names))[units])
        return Sample(names, self.statistics[units], self.settled_statistics[units], self.bin_width)


def gamma_shape(gap: NDArray[np.float64]) -> NDArray[np.float64]:
    """Solve log α − ψ(α) = gap, where gap = log(mean d) − mean(log d)."""
    shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
    # The start is within 1.5%, and log α − ψ(α) is nearly linear in 1/α: each round gains a digit.
    for _ in range(8):
        shape = shape * (np.log(shape) - special.digamma(shape)) / gap
    return shape
