"""The model check: could the model have produced this recording at all?"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from sbi_dash.inference.discrepancy import Comparison, Offset, Spread
from sbi_dash.inference.features import Floats, rate_of
from sbi_dash.spikes.statistics import gamma_shape

FALSE_ALARMS = {
    "shape": 0.004,
    "spread": 0.003,
    "common drift": 0.001,
    "unit drift": 0.001,
    "unit rate": 0.0005,
    "unit shape": 0.0005,
}
"""Each test's share of the 1% level."""

_NEEDED_POWER = 0.8
_OUTLIER_FREEDOM = 8  # Tails this heavy cover the extremes of a thousand simulated neurons.


@dataclass(frozen=True, eq=False)
class Outcome:
    """One test. `ratio` is the data's figure over the model's; `scores` say how far off each unit is."""

    name: str
    p_value: float
    ratio: float
    scores: Floats

    @property
    def failed(self) -> bool:
        return bool(self.p_value < FALSE_ALARMS[self.name])


@dataclass(frozen=True, eq=False)
class Check:
    """The tests that the data allow, and whether they would have caught rate-matched Poisson trains."""

    comparison: Comparison
    outcomes: tuple[Outcome, ...]
    tells_poisson: bool

    @property
    def passed(self) -> bool:
        return not any(outcome.failed for outcome in self.outcomes)


def run_check(comparison: Comparison, spread: Spread | None, shape: Offset | None) -> Check:
    """`spread` and `shape` are the comparison's own, or those at a w between two tables."""
    features, f = comparison.features, comparison.expected

    def for_all_units(busy_values: Floats) -> Floats:
        values = np.zeros(comparison.s)
        values[features.busy] = busy_values
        return values

    rate_scores = (features.activity - f["mean"]) / math.sqrt(f["within"])
    furthest = features.activity[np.abs(rate_scores).argmax()]
    outcomes = [_extreme("unit rate", rate_scores, f["kurtosis"], rate_of(furthest / f["mean"]))]
    if spread:
        outcomes.append(
            Outcome("spread", spread.p_value, math.sqrt(spread.observed / spread.expected), rate_scores)
        )
    if shape:
        misfits = features.log_shapes - comparison.expected_log_shapes()
        scores = comparison.shape_residuals() / math.sqrt(f["shape_within"] + shape.variance)
        worst = math.exp(misfits[np.abs(scores).argmax()])
        # The cube root of a variance ratio is nearly Gaussian.
        drifts = (features.unit_drift / f["unit_drift"]) ** (1 / 3)
        drift_scores = for_all_units(
            np.maximum(drifts - 1, 0) * 3 * f["unit_drift"] / f["unit_drift_variance"] ** 0.5
        )
        outcomes += [
            Outcome("shape", shape.p_value, math.exp(misfits.mean()), for_all_units(scores)),
            _extreme("unit shape", for_all_units(scores), f["shape_kurtosis"], worst),
        ]
        for name, (ratio, p_value) in (
            ("common drift", comparison.common_drift()),
            ("unit drift", comparison.unit_drift()),
        ):
            outcomes.append(Outcome(name, p_value, math.sqrt(ratio), drift_scores))
    return Check(
        comparison, tuple(outcomes), shape is not None and _power(comparison, shape) >= _NEEDED_POWER
    )


def _extreme(name: str, scores: Floats, kurtosis: float, ratio: float) -> Outcome:
    """Whether any one unit is further off than the furthest of so many should be."""
    freedom = min(_OUTLIER_FREEDOM, 4 + 6 / max(kurtosis, 0.01))
    p_value = len(scores) * Offset(float(np.abs(scores).max()), 1.0, freedom).p_value
    return Outcome(name, min(p_value, 1.0), ratio, scores)


def _power(comparison: Comparison, shape: Offset) -> float:
    """The chance that the shape test rejects trains with the same rates whose bins fire independently."""
    if comparison.busy < np.count_nonzero(comparison.features.activity) / 2:
        return 0.0  # It sees only the fastest few units, so the others could be anything.
    features, weights = comparison.features, comparison.shape_weights()
    rates = features.rates[features.busy]
    log_shapes = np.interp(rates, *_memoryless_log_shapes()) + 1.5 / features.intervals
    offset = np.mean(weights * (log_shapes - comparison.expected_log_shapes()))
    noise = math.sqrt(np.sum(weights**2 * 1.6 / features.intervals)) / comparison.busy
    critical = -special.stdtrit(shape.freedom, FALSE_ALARMS["shape"] / 2) * shape.scale
    return float(special.ndtr((abs(offset) - critical) / noise))


@cache
def _memoryless_log_shapes() -> tuple[Floats, Floats]:
    """Rates, and the log gamma shape that fits geometric intervals at each."""
    rates, intervals = np.geomspace(0.002, 0.9, 40), np.arange(1, 6000)
    law = rates[:, None] * np.exp(np.log1p(-rates)[:, None] * (intervals - 1))
    return rates, np.log(gamma_shape(-np.log(rates) - law @ np.log(intervals)))
