"""One face for all five methods: the curve, each unit's part in it, and the densities behind it."""

from __future__ import annotations

from typing import Protocol

from sbi_dash.inference.curve import Curve
from sbi_dash.inference.features import Floats


class Likelihood(Protocol):
    @property
    def statistic(self) -> str:
        """ "rate" (spikes per step) or "shape"."""

    @property
    def values(self) -> Floats:
        """That statistic of each unit; NaN where it is undefined."""

    def curve(self, level: float) -> Curve: ...

    def shares(self) -> Floats:
        """Shape (units, grid): each unit's term of the log-likelihood. They sum to the curve."""

    def density(self, p: float) -> tuple[float, Floats, Floats]:
        """One unit's sampling distribution at the tabulated p nearest to `p`: that p, x and density."""
