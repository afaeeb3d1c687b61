"""A log-likelihood on a grid: its maximum and its likelihood-ratio interval."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from sbi_dash.cached import cached_property
from sbi_dash.errors import InputError
from sbi_dash.inference.features import Floats


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"The level (--level) must lie between 0 and 1, such as 0.95, not {level}.")


def drop(level: float, parameters: int = 1) -> float:
    """How far the log-likelihood falls from its maximum to the edge of a confidence region."""
    return float(special.chdtri(parameters, 1 - level)) / 2


@dataclass(frozen=True, eq=False)
class Curve:
    """The log-likelihood at each p of a grid. It says where the maximum is, not whether the model fits."""

    p: Floats
    log_likelihood: Floats
    level: float

    @cached_property
    def _best(self) -> int:
        return int(self.log_likelihood.argmax())

    @property
    def at_edge(self) -> bool:
        """Whether the maximum is at an end of the grid, so that the true one may lie beyond."""
        return self._best in (0, len(self.p) - 1)

    @cached_property
    def _top(self) -> tuple[float, float]:
        """The vertex of the parabola through the best grid point and its two neighbours."""
        best = self._best
        if self.at_edge:
            return float(self.p[best]), float(self.log_likelihood[best])
        x0, x1, x2 = self.p[best - 1 : best + 2].tolist()
        y0, y1, y2 = self.log_likelihood[best - 1 : best + 2].tolist()
        rise, fall = (y1 - y0) / (x1 - x0), (y2 - y1) / (x2 - x1)
        bend = (fall - rise) / (x2 - x0)
        x = (x0 + x1) / 2 - rise / (2 * bend)
        return x, y0 + (x - x0) * (rise + bend * (x - x1))

    @property
    def p_hat(self) -> float:
        return self._top[0]

    @property
    def maximum(self) -> float:
        return self._top[1]

    @property
    def threshold(self) -> float:
        return self.maximum - drop(self.level)

    @cached_property
    def _roots(self) -> tuple[Floats, Floats]:
        """The grid with p̂ in it, and √(maximum − log-likelihood) there.

        Interpolating that root linearly is exact for a parabola, however coarse the grid.
        """
        place = int(np.searchsorted(self.p, self.p_hat))
        roots = np.sqrt(np.maximum(self.maximum - self.log_likelihood, 0))
        p = np.concatenate([self.p[:place], [self.p_hat], self.p[place:]])
        return p, np.concatenate([roots[:place], [0], roots[place:]])

    def at(self, p: Floats) -> Floats:
        """The log-likelihood between grid points."""
        return self.maximum - np.interp(p, *self._roots) ** 2

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.interval_at(self.level)

    def interval_at(self, level: float) -> tuple[float, float]:
        """From the lowest to the highest p that reaches the threshold, within the grid."""
        p, roots = self._roots
        limit = drop(level) ** 0.5
        first, last = np.flatnonzero(roots <= limit)[[0, -1]]

        def crossing(inside: int, outside: int) -> float:
            if not 0 <= outside < len(p):
                return float(p[inside])
            share = (limit - roots[inside]) / (roots[outside] - roots[inside])
            return float(p[inside] + share * (p[outside] - p[inside]))

        return crossing(first, first - 1), crossing(last, last + 1)

    @property
    def bounded(self) -> bool:
        """Whether the interval closes on both sides before the grid ends. At p = 1 it ends by nature."""
        low, high = self.interval
        return bool(low > self.p[0] and (high < self.p[-1] or high == 1))
