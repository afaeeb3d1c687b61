"""A default table read at one recording length, as smooth functions of p."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import uniform_filter1d

from sbi_dash.inference.features import Floats
from sbi_dash.inference.tables.default_figures import SHAPE_TERMS
from sbi_dash.inference.tables.table import Table, continued

_POINTS = 1000
_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Reference:
    """Figures on a fine grid `p`. Those of `default_figures` keep their names; the rest are below.

    Attributes
    ----------
    figures
        Also `slope`, the derivative of `mean` in p, and the variances that the table's own error adds:
        `mean_error`, `shape_error` and, in log units, `within_error`.
    """

    n: int
    w: float
    graphs: int
    p: Floats
    figures: dict[str, Floats]

    def at(self, p: float) -> dict[str, float]:
        right = int(np.clip(np.searchsorted(self.p, p), 1, len(self.p) - 1))
        share = float(np.clip((p - self.p[right - 1]) / (self.p[right] - self.p[right - 1]), 0, 1))
        return {name: (1 - share) * f[right - 1] + share * f[right] for name, f in self.figures.items()}

    def sampling_variance(self, s: int) -> Floats:
        """Of the mean activity of s neurons, among graphs whose density is exactly p."""
        f = self.figures
        return f["within"] * (1 / s - 1 / self.n) + f["between"] + f["mean_error"]

    def variance(self, s: int, shrink: float = 1.0) -> Floats:
        """The same among Erdős–Rényi graphs, whose own density varies round p and is shared by all."""
        density_variance = self.p * (1 - self.p) / (self.n * (self.n - 1))
        return shrink * self.sampling_variance(s) + self.figures["slope"] ** 2 * density_variance

    def standard_error(self, p: float, s: int) -> float:
        """Of p̂ from s neurons."""
        variance, slope = (
            np.interp(p, self.p, values) for values in (self.variance(s), self.figures["slope"])
        )
        return float(np.sqrt(variance) / max(abs(slope), 1e-30))


@lru_cache(maxsize=64)
def reference_at(table: Table, steps: int) -> Reference:
    spec, nodes = table.spec, np.log(table.p)
    steps = max(steps, int(spec.lengths[0]))
    fine = np.linspace(nodes[0], nodes[-1], _POINTS)

    def figure(name: str, *, extrapolate: bool = False) -> Floats:
        """Gaps, where too few neurons were busy, are filled from the nearest p; `busy` marks them."""
        values = table.at_length(name, steps, extrapolate=extrapolate)
        known = np.isfinite(values)
        return np.interp(nodes, nodes[known], values[known]) if known.any() else np.ones(len(nodes))

    def through(values: Floats) -> Floats:
        return make_interp_spline(nodes, values)(fine)

    def averaged(values: Floats) -> Floats:
        return np.interp(fine, nodes, uniform_filter1d(values, _NEIGHBOURS, mode="nearest"))

    def through_logs(values: Floats) -> Floats:
        return np.exp(through(np.log(values.clip(1e-30))))

    def doubt(values: Floats) -> Floats:
        """A variance for what may lie between the nodes, from how well each follows from its neighbours."""
        misses = [
            np.polyfit(nodes[near] - nodes[node], values[near], 3)[-1] - values[node]
            for node in range(2, len(nodes) - 2)
            for near in [node + np.array([-2, -1, 1, 2])]
        ]
        # Leaving a node out doubles the spacing, which makes the error of a cubic several times larger.
        return (
            np.interp(fine, nodes[2:-2], uniform_filter1d(np.square(misses), 3, mode="nearest").clip(0)) / 16
        )

    mean, within = continued(partial(figure, "mean")), continued(partial(figure, "within"))
    f = {"mean": through_logs(mean), "within": through_logs(within)}
    f["slope"] = np.gradient(f["mean"], fine) / np.exp(fine)
    # Variances that are mostly sampling noise are held past the table's length: that errs on the wide side.
    f["between"] = averaged(figure("between") / within) * f["within"]
    f["shape_within"] = through_logs(figure("shape_within"))
    f["shape_between"] = averaged(figure("shape_between") / figure("shape_within")) * f["shape_within"]
    f |= {name: through(figure(name, extrapolate=True)) for name in SHAPE_TERMS}
    for name in ("kurtosis", "shape_kurtosis", "unit_drift", "unit_drift_variance", "common_drift"):
        f[name] = averaged(figure(name))
    f |= {name: np.interp(fine, nodes, figure(name)) for name in ("rate", "cv")}
    judged = np.isfinite(table.at_length("shape_within", steps, extrapolate=False))
    f["busy"] = np.interp(fine, nodes, figure("busy") * judged)

    noise = (3 if steps > spec.steps else 1) / spec.graphs  # Extrapolating up to triples the noise.
    f["mean_error"] = noise * f["between"] + doubt(np.log(mean)) * f["mean"] ** 2
    f["within_error"] = (2 + f["kurtosis"].clip(-1)) / (spec.n * spec.graphs) + doubt(
        np.log(within.clip(1e-30))
    )
    f["shape_error"] = noise * f["shape_between"] + doubt(figure(SHAPE_TERMS[0], extrapolate=True))
    return Reference(spec.n, spec.w, spec.graphs, np.r_[table.p[0], np.exp(fine[1:-1]), table.p[-1]], f)
