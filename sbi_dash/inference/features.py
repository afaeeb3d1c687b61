"""What the default method and the model check measure, in tables and in data alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.spikes.statistics import BLOCKS, TrainStatistics, block_ends

RATE_POWER = 4 / 3
"""A rate grows like the root of the in-degree, and a Poisson count to the power 2/3 is nearly Gaussian."""

FEWEST_INTERVALS = 10
"""With fewer, a unit's shape and drift are too erratic to judge."""

_LARGEST_SHAPE = 1000.0  # Stands in for the infinite shape of equal intervals.
_CURVED_WITHIN = 3.5

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Features:
    """`activity` covers every unit; the other arrays cover the `busy` ones, which have enough intervals.

    Attributes
    ----------
    activity
        rate ** RATE_POWER; 0 for a silent unit.
    censored
        The busy units' intervals that were cut by the end of an epoch, for each one that was not.
    block_deviations
        Shape (busy units, blocks): spike counts minus what a constant rate gives.
    block_noise
        The variance that those counts would have if the unit's intervals were independent.
    """

    activity: Floats
    busy: NDArray[np.bool_]
    intervals: Floats
    cvs: Floats
    log_shapes: Floats
    censored: float
    block_deviations: Floats
    block_noise: Floats

    @classmethod
    def of(cls, trains: TrainStatistics) -> Features:
        busy = trains.intervals >= FEWEST_INTERVALS
        counts = trains.block_counts[busy]
        mean = counts.mean(axis=1)
        lengths = np.diff(block_ends(trains.steps), prepend=0)  # They may differ by a step.
        epochs = trains.counts[busy] - trains.intervals[busy]  # Each epoch's first spike ends no interval.
        return cls(
            activity=trains.rates**RATE_POWER,
            busy=busy,
            intervals=trains.intervals[busy],
            cvs=trains.cvs[busy],
            log_shapes=np.log(np.fmin(trains.shapes[busy], _LARGEST_SHAPE)),
            censored=float((epochs - 1).sum() / max(trains.intervals[busy].sum(), 1)),
            block_deviations=counts - mean[:, None] * lengths / max(lengths.mean(), 1),
            block_noise=mean * trains.cvs[busy] ** 2 + np.maximum(epochs / BLOCKS, 1) / 6,
        )

    @property
    def rates(self) -> Floats:
        """Of every unit, in spikes per step."""
        return rate_of(self.activity)

    @property
    def unit_drift(self) -> Floats:
        """Each busy unit's variance between blocks, over what its intervals explain."""
        return self.block_deviations.var(axis=1, ddof=1) / self.block_noise

    @property
    def common_drift(self) -> float:
        """The same for the busy units' summed counts."""
        return float(self.block_deviations.sum(axis=0).var(ddof=1) / self.block_noise.sum())


def rate_of(activity: Any) -> Any:
    return activity ** (1 / RATE_POWER)


def shape_basis(activity: Floats, centre: Any, scale: Any) -> Floats:
    """The terms, along a last axis, of which the log shape expected at a given activity is made.

    They are a cubic in the bulk of the network and a straight line beyond it.
    """
    z = (activity - centre) / scale
    bounded = z.clip(-_CURVED_WITHIN, _CURVED_WITHIN)
    return np.stack([np.ones_like(z), z, bounded**2 - 1, bounded**3 - 3 * bounded], axis=-1)


def shape_weights(activity: Floats, centre: Any) -> Floats:
    """The root of each unit's share of spikes, which evens out the noise of slow and fast units."""
    return (activity / centre) ** (0.5 / RATE_POWER)
