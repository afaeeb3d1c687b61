"""Estimating p and w together.

The mean rate fixes a narrow ridge p̂(w), along which n·p·w is almost constant. The spread of rates and the
interval shape at a given rate then say where on that ridge the network is.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, TypeVar

import numpy as np
from scipy.interpolate import make_interp_spline

from sbi_dash.cached import cached_property
from sbi_dash.inference.check import Check, run_check
from sbi_dash.inference.curve import Curve, drop
from sbi_dash.inference.default_method import DefaultLikelihood
from sbi_dash.inference.discrepancy import Comparison, Offset, Spread
from sbi_dash.inference.features import Features, Floats
from sbi_dash.inference.reference import Reference

Law = TypeVar("Law", Spread, Offset)

_POINTS = 400


@dataclass(frozen=True, eq=False)
class Surface:
    """The log-likelihood of (p, w). Like a `Curve`, it is a diagnostic whatever its `check` says.

    Attributes
    ----------
    along
        The log-likelihood on the ridge: the profile for w, whose grid `along.p` holds values of w.
    ridge, ridge_error
        For each of those w, the best p and its standard error in log units.
    by_spread
        The part of `along` that the spread of rates gives.
    check
        The model check at the best w.
    """

    along: Curve
    ridge: Floats
    ridge_error: Floats
    by_spread: Floats
    check: Check

    @property
    def w(self) -> Floats:
        return self.along.p

    def log_likelihood(self, p: Any, w: Any) -> Floats:
        """At any p and w, which are broadcast together."""
        height, ridge, error = (
            np.interp(w, self.w, values)
            for values in (self.along.log_likelihood, self.ridge, self.ridge_error)
        )
        return height - (np.log(p / ridge) / error) ** 2 / 2

    def from_rates_alone(self) -> Surface:
        """Wider, but hardly moved by the few missed or shifted spikes that mislead the interval shape."""
        return replace(self, along=replace(self.along, log_likelihood=self.by_spread))

    def excludes(self, w: float) -> bool:
        """At the model check's level of 1%."""
        return bool(self.along.at(np.array(w)) < self.along.maximum - drop(0.99))

    def contour(self, depth: float) -> tuple[Floats, Floats]:
        """The p and w of a closed line round all that lies within `depth` of the maximum."""
        slack = self.along.log_likelihood - self.along.maximum + depth
        inside = np.flatnonzero(slack >= min(slack.max(), 0))
        span = slice(max(inside[0] - 1, 0), inside[-1] + 2)
        reach = np.exp(self.ridge_error * np.sqrt(2 * slack.clip(0)))[span]
        ridge, w = self.ridge[span], self.w[span]
        return np.r_[ridge * reach, (ridge / reach)[::-1], ridge[0] * reach[0]], np.r_[w, w[::-1], w[0]]

    @cached_property
    def profile(self) -> Curve:
        """For each p, the highest log-likelihood over w."""
        order = self.ridge.argsort()
        p = np.geomspace(self.ridge.min(), self.ridge.max(), _POINTS)[:, None]
        near_ridge = np.interp(p, self.ridge[order], self.w[order])
        w = near_ridge * np.exp(np.median(self.ridge_error) * np.linspace(-4, 4, 81))
        return Curve(p[:, 0], self.log_likelihood(p, w.clip(*self.w[[0, -1]])).max(axis=1), self.along.level)


def fit_surface(
    features: Features, steps: int, references: Mapping[float, Reference], level: float
) -> Surface | None:
    """None unless the mean rate is within the range of at least three of the tables, one for each w."""
    curves = {w: DefaultLikelihood(features.activity, table).curve(level) for w, table in references.items()}
    weights = [w for w, curve in curves.items() if not curve.at_edge]
    if len(weights) < 3:
        return None
    slices = [Comparison(features, steps, references[w], curves[w].p_hat) for w in weights]
    nodes = np.log(weights)
    fine = np.linspace(nodes[0], nodes[-1], _POINTS)

    def between(values: Any) -> Any:
        return make_interp_spline(nodes, values, min(3, len(nodes) - 1))(fine)

    def positive_between(values: Any) -> Any:
        return np.exp(between(np.log(values)))

    def law_between(laws: Sequence[Law | None]) -> Law | None:
        known = [law for law in laws if law]
        if len(known) < len(laws):
            return None
        observed, *moments = zip(*map(astuple, known), strict=True)
        return type(known[0])(between(observed), *map(positive_between, moments))

    spread, shape = law_between([c.spread() for c in slices]), law_between([c.shape() for c in slices])
    height = sum((law.log_density for law in (spread, shape) if law), np.zeros(_POINTS))
    best = int(height.argmax())

    def at_best(law: Law | None) -> Law | None:
        return law and type(law)(*(float(values[best]) for values in astuple(law)))

    nearest = slices[np.abs(nodes - fine[best]).argmin()]
    return Surface(
        along=Curve(np.exp(fine), height, level),
        ridge=positive_between([c.p_hat for c in slices]),
        ridge_error=positive_between([c.reference.standard_error(c.p_hat, c.s) / c.p_hat for c in slices]),
        by_spread=spread.log_density if spread else np.zeros(_POINTS),
        check=run_check(nearest, at_best(spread), at_best(shape)),
    )
