"""How far the data lie from what the model gives at the best p, and the simulated laws of those distances.

Every law takes its moments from the table, for the recording's own number of units and length.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from sbi_dash.cached import cached_property
from sbi_dash.inference.features import RATE_POWER, Features, Floats, shape_basis, shape_weights
from sbi_dash.inference.reference import Reference
from sbi_dash.inference.tables.default_figures import SHAPE_TERMS
from sbi_dash.spikes.statistics import BLOCKS

# A sixth of the optimal weight gives nearly a third of the gain, and keeps p̂ from leaning on fine detail
# that a few missed spikes, or a short table, would change.
_SHAPE_TRUST = 1 / 6
_FEWEST_BUSY = 0.2  # Where a smaller share of the model's neurons is busy, the table says little about them.


@dataclass(frozen=True)
class Spread:
    """The variance of activity between units: `expected` times a χ² over its degrees of `freedom`."""

    observed: float
    expected: float
    freedom: float
    granularity: float
    """What whole spike counts can hide: two units may tie by chance."""

    @property
    def p_value(self) -> float:
        above = special.chdtrc(self.freedom, self.freedom * self.observed / self.expected)
        below = special.chdtr(self.freedom, self.freedom * (self.observed + self.granularity) / self.expected)
        return min(1.0, 2 * above, 2 * below)

    @property
    def log_density(self) -> Floats:
        half, ratio = self.freedom / 2, (self.observed + self.granularity) / self.expected
        return half * (np.log(half * ratio) - ratio) - special.gammaln(half)


@dataclass(frozen=True)
class Offset:
    """A mean residual: Student's t with this `variance` and, through `freedom`, the simulated kurtosis."""

    observed: float
    variance: float
    freedom: float

    @property
    def scale(self) -> float:
        return (self.variance * (1 - 2 / self.freedom)) ** 0.5

    @property
    def p_value(self) -> float:
        return 2 * special.stdtr(self.freedom, -abs(self.observed) / self.scale)

    @property
    def log_density(self) -> Floats:
        nu = self.freedom
        kernel = -(nu + 1) / 2 * np.log1p((self.observed / self.scale) ** 2 / nu)
        return kernel - special.betaln(0.5, nu / 2) - np.log(self.scale * nu**0.5)


class Comparison:
    """The data beside the table at p̂. The laws allow for p̂ being only an estimate."""

    def __init__(self, features: Features, steps: int, reference: Reference, p_hat: float) -> None:
        self.features, self.steps, self.reference, self.p_hat = features, steps, reference, p_hat
        self.expected = f = reference.at(p_hat)
        self.s = len(features.activity)
        self.busy = len(features.intervals) if f["busy"] >= _FEWEST_BUSY else 0
        # The graph's own density acts like p on everything here, so only the sampling error counts.
        self._sampling_error = math.sqrt(np.interp(p_hat, reference.p, reference.sampling_variance(self.s)))
        error = self._sampling_error / max(abs(f["slope"]), 1e-30)
        self._either_side = reference.at(p_hat - error), reference.at(p_hat + error)

    @property
    def in_range(self) -> bool:
        """Whether some tabulated p gives the observed mean."""
        means = self.reference.figures["mean"]
        return bool(means.min() < self.features.activity.mean() < means.max())

    def spread(self) -> Spread | None:
        if self.s < 2:
            return None
        f, (below, above) = self.expected, self._either_side
        kurtosis = max(f["kurtosis"], -1.0)
        own = 2 / (self.s - 1) + kurtosis / self.s
        through_p = (math.log(above["within"] / below["within"]) / 2) ** 2
        one_spike = RATE_POWER * f["mean"] ** (1 - 1 / RATE_POWER) / self.steps
        observed = float(self.features.activity.var(ddof=1))
        return Spread(observed, f["within"], 2 / (own + f["within_error"] + through_p), one_spike**2 / 4)

    def expected_log_shapes(self, figures: dict[str, float] | None = None) -> Floats:
        """Of the busy units, given their rates."""
        f = figures or self.expected
        basis = shape_basis(self.features.activity[self.features.busy], f["mean"], f["within"] ** 0.5)
        return basis @ np.array([f[term] for term in SHAPE_TERMS])

    def shape_weights(self) -> Floats:
        return shape_weights(self.features.activity[self.features.busy], self.expected["mean"])

    def shape_residuals(self) -> Floats:
        return self.shape_weights() * (self.features.log_shapes - self.expected_log_shapes())

    def shape(self) -> Offset | None:
        if not self.busy:
            return None
        f = self.expected
        own = f["shape_within"] * max(1 / self.busy - 1 / (f["busy"] * self.reference.n), 0)
        # Short epochs hide long intervals, which the table has. This is about twice the resulting bias.
        censoring = self.features.censored * (0.1 + 0.5 * self.features.censored)
        variance = own + f["shape_between"] + f["shape_error"] + self._shape_shift**2 + censoring**2
        # The second term allows for the table's variance being an estimate itself.
        kurtosis = max(f["shape_kurtosis"], 0) / self.busy + 0.05
        return Offset(float(self.shape_residuals().mean()), variance, 4 + 6 / kurtosis)

    def shape_hint(self, shape: Offset | None) -> tuple[float, float]:
        """What the shapes add about p: a shift of the mean activity, and a factor on its variance."""
        if not shape:
            return 0.0, 1.0
        deviation = math.sqrt(shape.variance)
        correlation, score = self._shape_shift / deviation, np.clip(shape.observed / deviation, -3, 3)
        shift = _SHAPE_TRUST * correlation * score * self._sampling_error
        return float(shift), 1 - _SHAPE_TRUST * (2 - _SHAPE_TRUST) * correlation**2

    @cached_property
    def _shape_shift(self) -> float:
        """How much the expected shapes rise when p does by one standard error."""
        below, above = map(self.expected_log_shapes, self._either_side)
        return float(np.mean(self.shape_weights() * (above - below))) / 2

    def unit_drift(self) -> tuple[float, float]:
        """The mean of `Features.unit_drift` over the model's, and its p-value."""
        f = self.expected
        ratio = float(self.features.unit_drift.mean()) / f["unit_drift"]
        # Units of one network fluctuate together, so the mean of many is less sure than if they did not.
        shared = 2 / (BLOCKS - 1) * (f["common_drift"] / f["unit_drift"] / self.reference.n) ** 2
        relative = f["unit_drift_variance"] / f["unit_drift"] ** 2 / self.busy + shared
        return ratio, special.fdtrc(2 / relative, min(self._drift_freedom() * self.busy, 2000), ratio)

    def common_drift(self) -> tuple[float, float]:
        """`Features.common_drift` over the model's, and its p-value."""
        f = self.expected
        share = min(1.0, (self.busy - 1) / max(f["busy"] * self.reference.n - 1, 1))
        ratio = self.features.common_drift / (f["unit_drift"] + share * (f["common_drift"] - f["unit_drift"]))
        doubt = 1 / (self._drift_freedom() * self.busy) + share**2 / (
            3 * (BLOCKS - 1) * self.reference.graphs
        )
        return ratio, special.fdtrc(BLOCKS - 1, 1 / doubt, ratio)

    def _drift_freedom(self) -> float:
        """A unit's block noise is estimated from its own intervals, which are not Gaussian."""
        return float(self.features.intervals.mean()) / 2
