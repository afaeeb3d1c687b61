"""The default likelihood: Gaussian in the neurons' mean activity, with the graph's share of its variance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sbi_dash.inference.curve import Curve
from sbi_dash.inference.features import RATE_POWER, Floats, rate_of
from sbi_dash.inference.reference import Reference


@dataclass(frozen=True, eq=False)
class DefaultLikelihood:
    """`shift` and `shrink` bring in what the interval shapes add: see `Comparison.shape_hint`."""

    activity: Floats
    reference: Reference
    shift: float = 0.0
    shrink: float = 1.0
    statistic = "rate"

    @property
    def values(self) -> Floats:
        return rate_of(self.activity)

    def curve(self, level: float) -> Curve:
        squared_misfit = (self.activity.mean() + self.shift - self.reference.figures["mean"]) ** 2
        return Curve(self.reference.p, _log_gaussian(squared_misfit, self._variance), level)

    def shares(self) -> Floats:
        own = self.activity[:, None] + self.shift
        squared_misfits = (own - self.reference.figures["mean"]) ** 2 - (own - own.mean()) ** 2
        return _log_gaussian(squared_misfits, self._variance) / len(own)

    def density(self, p: float) -> tuple[float, Floats, Floats]:
        p = float(np.clip(p, *self.reference.p[[0, -1]]))
        f = self.reference.at(p)
        activity = f["mean"] + f["within"] ** 0.5 * np.linspace(-4.5, 4.5, 181)
        activity = activity[activity > 0]
        rates = rate_of(activity)
        density = np.exp(_log_gaussian((activity - f["mean"]) ** 2, f["within"]))
        return p, rates, density * RATE_POWER * activity / rates

    @property
    def _variance(self) -> Floats:
        variance, means = (
            self.reference.variance(len(self.activity), self.shrink),
            self.reference.figures["mean"],
        )
        if means.min() < (observed := self.activity.mean() + self.shift) < means.max():
            return variance
        # Far from every mean, the maximum would go to wherever the variance is largest, not to the edge.
        return np.full_like(variance, variance[np.abs(means - observed).argmin()])


def _log_gaussian(squared_misfit: Floats, variance: Floats | float) -> Floats:
    return -(squared_misfit / variance + np.log(2 * np.pi * variance)) / 2
