"""The paper's four likelihoods: a product over neurons of one statistic's estimated density."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.ndimage import uniform_filter1d

from sbi_dash.inference.curve import Curve
from sbi_dash.inference.features import Floats
from sbi_dash.inference.tables.paper_figures import BIN_EDGES, STATISTICS, values_of
from sbi_dash.inference.tables.table import Table, continued
from sbi_dash.spikes.statistics import TrainStatistics

_BIN_WIDTH = BIN_EDGES[1] - BIN_EDGES[0]
_ENOUGH_NEURONS = 20_000


@dataclass(frozen=True, eq=False)
class SamplingDistributions:
    """One statistic's distribution at each p of the paper's grid, for one recording length.

    Attributes
    ----------
    defined
        The probability that the statistic exists.
    histogram
        Shape (grid, bins + 2): neurons in each bin of standard scores, with an empty bin at either end.
    neurons
        How many neurons each histogram stands on.
    """

    p: Floats
    mean: Floats
    deviation: Floats
    defined: Floats
    histogram: Floats
    neurons: Floats

    def log_density(self, values: Floats, estimator: str) -> Floats:
        """Shape (len(values), grid). An undefined value (NaN) gets the probability of being undefined."""
        known = np.isfinite(values)
        scores = (np.where(known, values, 0)[:, None] - self.mean) / self.deviation
        if estimator == "gaussian":
            log_density = -(scores**2 + np.log(2 * np.pi)) / 2
        else:
            bins = ((scores - BIN_EDGES[0]) / _BIN_WIDTH + 1).clip(0, len(BIN_EDGES)).astype(np.intp)
            seen = self.histogram[np.arange(len(self.p)), bins] / _BIN_WIDTH
            # One more neuron, spread out as a Cauchy density, so that an empty bin rules nothing out.
            log_density = np.log((seen + 1 / (np.pi * (1 + scores**2))) / (self.neurons + 1))
        return np.where(
            known[:, None], log_density + np.log(self.defined / self.deviation), np.log1p(-self.defined)
        )


@lru_cache(maxsize=64)
def sampling_distributions(table: Table, statistic: str, steps: int) -> SamplingDistributions:
    spec = table.spec
    steps = max(steps, int(spec.lengths[0]))
    mean = table.at_length(f"{statistic}_mean", steps, extrapolate=True)
    variance = continued(partial(table.at_length, f"{statistic}_variance", steps))
    # Where networks die out or lock, a statistic is constant or missing: nothing else is likely there.
    varies = variance > 0
    mean, variance = np.nan_to_num(mean), np.where(varies, variance, 1 / steps**2)
    simulated = spec.graphs * spec.n
    defined = (table.at_length(f"{statistic}_defined", steps, extrapolate=False) + 0.5) / (simulated + 1)
    histogram = table.figures[f"{statistic}_histogram"][:, np.abs(np.log(spec.lengths / steps)).argmin()]
    if (
        simulated < _ENOUGH_NEURONS
    ):  # A quick table borrows from neighbouring p, or its curve would be ragged.
        histogram = 9 * uniform_filter1d(histogram.astype(np.float64), 9, axis=0, mode="nearest").clip(0)
        variance[varies] = _smoothed(table.p[varies], variance[varies])
    padded = np.pad(histogram, [(0, 0), (1, 1)]).astype(np.float64)
    return SamplingDistributions(table.p, mean, np.sqrt(variance), defined, padded, padded.sum(axis=1))


def _smoothed(p: Floats, values: Floats) -> Floats:
    """At each p, a parabola in log-log axes, fitted with Gaussian weights two grid points wide."""
    if len(p) < 4:
        return values
    weights = np.exp(-((np.arange(len(p)) - np.arange(len(p))[:, None]) ** 2) / 8)
    design = np.log(p / p[:, None])[..., None] ** np.arange(3)
    weighted = (design * weights[..., None]).transpose(0, 2, 1)
    logs = np.log(np.maximum(values, 1e-30))
    return np.exp(np.linalg.solve(weighted @ design, (weighted @ logs)[..., None])[:, 0, 0])


@dataclass(frozen=True, eq=False)
class PaperLikelihood:
    statistic: str
    estimator: str
    values: Floats
    distributions: SamplingDistributions

    @classmethod
    def of(cls, method: str, trains: TrainStatistics, table: Table) -> PaperLikelihood:
        statistic, estimator = method.split("-")
        distributions = sampling_distributions(table, statistic, trains.steps)
        return cls(statistic, estimator, values_of(trains, statistic), distributions)

    def curve(self, level: float) -> Curve:
        return Curve(self.distributions.p, self.shares().sum(axis=0), level)

    def shares(self) -> Floats:
        return self.distributions.log_density(self.values, self.estimator)

    def density(self, p: float) -> tuple[float, Floats, Floats]:
        table = self.distributions
        node = np.abs(table.p - p).argmin()
        x = table.mean[node] + table.deviation[node] * np.linspace(-4.5, 4.5, 360)
        x = x[x >= 0] if self.statistic in STATISTICS else x
        return float(table.p[node]), x, np.exp(table.log_density(x, self.estimator)[:, node])
