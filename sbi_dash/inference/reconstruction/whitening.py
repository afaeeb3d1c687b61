"""Correlograms without the echo of each unit's own rhythm.

Refractoriness and bursts make neighbouring lags move together, and reflect a connection onto the
opposite direction. Filtering each train by its own autoregression removes both (Haugh, 1976). The
filters are linear, so they are applied to the correlograms and not to the trains.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.linalg import solve_toeplitz

from sbi_dash.inference.reconstruction.counting import LAGS

_ORDER = 11
REACH = LAGS - 1 - _ORDER
_RIDGE = 0.01  # Keeps the filter of a clock-like train finite.


@dataclass(frozen=True, eq=False)
class Whitened:
    """
    Attributes
    ----------
    counts
        [j, i, REACH + lag], for lags from −REACH to REACH. They vary as Poisson counts do, but for
        a factor of `dispersion`.
    spikes
        Each unit's bins with a spike.
    rates
        The same, per bin.
    surprise
        The share of each unit's variance that its own past does not predict.
    """

    counts: NDArray[np.float64]
    spikes: NDArray[np.float64]
    rates: NDArray[np.float64]
    surprise: NDArray[np.float64]

    @property
    def fano(self) -> NDArray[np.float64]:
        """Each filtered train's variance in a bin, over its rate."""
        return np.maximum(self.surprise * (1 - self.rates), _RIDGE)

    @property
    def dispersion(self) -> NDArray[np.float64]:
        return np.outer(self.fano, self.fano)


def whiten(pairs: NDArray[np.int64], chances: NDArray[np.int64]) -> Whitened:
    """From the results of `count_pairs` and `chances`."""
    steps = max(chances[0], 1)
    # Epochs that are hardly longer than the lags leave nothing to compare a peak with.
    counts = pairs * (steps / chances if 2 * chances[-1] >= steps else 0.0)
    own = np.einsum("uul->ul", counts)[:, : _ORDER + 1] / steps
    filters, surprise = map(np.array, zip(*map(_autoregression, own), strict=True))

    both_ways = np.concatenate([counts.transpose(1, 0, 2)[..., :0:-1], counts], axis=2)
    level = both_ways.mean(axis=2, keepdims=True)
    sources = np.einsum("jila,ja->jil", sliding_window_view(both_ways - level, _ORDER + 1, axis=2), filters)
    both = np.einsum("jila,ia->jil", sliding_window_view(sources, _ORDER + 1, axis=2), filters[:, ::-1])
    return Whitened(both + level, own[:, 0] * steps, own[:, 0], surprise)


def _autoregression(products: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """The Yule-Walker filter, and the share of the variance that passes it."""
    rate = products[0]
    if not 0 < rate < 1:
        return np.r_[1.0, np.zeros(_ORDER)], 0.0
    correlations = (products[1:] - rate**2) / (rate * (1 - rate))
    weights = solve_toeplitz(np.r_[1 + _RIDGE, correlations[:-1]], correlations)
    return np.r_[1.0, -weights], float(np.clip(1 - weights @ correlations, 0, 1))
