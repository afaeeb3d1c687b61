"""Whether the statistics of neurons in one network may be treated as independent."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from sbi_dash.inference.features import Floats
from sbi_dash.studies.bench import Bench
from sbi_dash.studies.monte_carlo import (
    SHARES,
    estimated,
    estimated_distance,
    exact,
    pooled,
    quantiles,
    standardised,
)
from sbi_dash.studies.probes import VALUES
from sbi_dash.studies.queries import at_three_p, judge, names, pick, span
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import SHARE, Chart, Claim, Study
from sbi_dash.studies.trial import Probe, Trial

PAIRS = 10_000
_KINDS = ["random pairs", "connected pairs"]
_SCATTERED, _SCATTER_P = 400, 0.012
_NEAR_ZERO, _SMALL, _CLOSE = 0.05, 0.2, 0.05


def pairs(trial: Trial, rng: np.random.Generator) -> Floats:
    """Shape (2 neurons, statistics, kinds, pairs). In a connected pair the first neuron is presynaptic."""
    n, count = trial.model.n, -(-PAIRS // trial.bench.settings.graphs)
    first = rng.integers(n, size=count)
    found = np.full((2, len(trial.bench.statistics), len(_KINDS), count), np.nan)
    found[:, :, 0] = [
        trial.everyone.values[:, own] for own in (first, (first + rng.integers(1, n, count)) % n)
    ]
    sources = rng.permutation(n)[:count]  # Some rows suffice, and a large graph's matrix would not fit.
    source, target = np.nonzero(trial.graph.matrix(sources))
    if len(source):
        chosen = rng.choice(len(source), count, replace=len(source) < count)
        found[:, :, 1] = [trial.everyone.values[:, own[chosen]] for own in (sources[source], target)]
    return found


def correlation(graphs: Floats) -> Floats:
    both = np.moveaxis(pooled(graphs), 1, 0)
    first, second = standardised(np.where(np.isfinite(both).all(axis=0), both, np.nan))
    return np.nanmean(first * second, -1)


def squared_mahalanobis(values: Floats, s: int) -> Floats:
    """Of disjoint sets of s neurons along the last axis, which pools several graphs' `values`.

    Neurons are exchangeable, so the covariance has two eigenvalues: along a set's mean, and across it.
    """
    sets = pooled(values[..., : values.shape[-1] // s * s]).reshape(*values.shape[1:-1], -1, s)
    across = sets.var(axis=-1)
    return standardised(sets.mean(axis=-1)) ** 2 + (s - 1) * across / np.nanmean(across, -1, keepdims=True)


def tabulate(bench: Bench, values: Floats, paired: Floats) -> Iterator[pd.DataFrame]:
    s, axes = bench.settings.s, {"p": bench.p, "series": bench.statistics}
    series = [f"{name}, {kind}" for name in bench.statistics for kind in _KINDS]
    yield estimated("correlation", correlation, paired, p=bench.p, series=series)

    node = np.abs(bench.p - _SCATTER_P).argmin()
    shown = pooled(paired[:, node, ..., : -(-_SCATTERED // len(paired))])
    scatter = exact("pair", shown[1], p=bench.p[node], series=series, x=range(shown.shape[-1]))
    yield scatter.assign(x=shown[0].ravel())

    for size in sorted({2, s}):

        def shares(graphs: Floats, size: int = size) -> Floats:
            return special.chdtr(size, squared_mahalanobis(graphs, size))

        yield estimated_distance("Mahalanobis distance from χ²", shares, values, **axes, s=size)

    def observed(graphs: Floats) -> Floats:
        return quantiles(squared_mahalanobis(graphs, s))

    yield estimated("Mahalanobis quantile", observed, values, **axes, s=s, x=special.chdtri(s, 1 - SHARES))


def _statistics(table: pd.DataFrame) -> list[str]:
    return names(table, "Mahalanobis quantile")


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    s, distances = settings.s, pick(table, "Mahalanobis distance from χ²", s=settings.s)
    caption = f"Of two neurons' statistics, over {PAIRS:,} pairs at each p."
    yield Chart("Correlation within pairs", caption, pick(table, "correlation"), "Correlation", guide=0)
    caption = f"Kolmogorov's distance between the squared Mahalanobis distance of {s} neurons and χ²({s})."
    yield Chart("Distance from a joint Gaussian", caption, distances, "Distance", limits=SHARE)
    for name in _statistics(table):
        rows = pick(table, "pair", series=[f"{name}, {kind}" for kind in _KINDS])
        caption = (
            f"Some of the pairs at p = {rows.p.iloc[0]:g}. In connected pairs, the first is presynaptic."
        )
        axes = f"Second neuron's {name}", "x", f"First neuron's {name}"
        yield Chart(f"Pairs of {name}s", caption, rows, *axes, log="", scatter=True)
        rows = at_three_p(pick(table, "Mahalanobis quantile", series=name))
        caption = f"Quantiles for sets of {s} neurons. A joint Gaussian gives the diagonal."
        axes = "Squared Mahalanobis distance", "x", f"Quantile of χ²({s})"
        yield Chart(f"Mahalanobis distance of {name}s", caption, rows, *axes, log="", guide="diagonal")


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    for name in _statistics(table):
        random, connected = (pick(table, "correlation", series=f"{name}, {kind}") for kind in _KINDS)
        yield Claim(
            f"The {name}s of two random neurons are all but uncorrelated.",
            f"Correlations run from {span(random, '.3f')}; we ask for ±{_NEAR_ZERO}.",
            judge(random, -_NEAR_ZERO, _NEAR_ZERO),
        )
        yield Claim(
            f"Even connected neurons' {name}s are only weakly correlated.",
            f"The correlation is {span(connected[:1], '.2f')} at the lowest p and "
            f"{span(connected[-1:], '.2f')} at the highest; we ask for ±{_SMALL} at every p.",
            judge(connected, -_SMALL, _SMALL),
        )
        two, many = (pick(table, "Mahalanobis distance from χ²", series=name, s=s) for s in (2, settings.s))
        yield Claim(
            f"The {name}s of several neurons are about jointly Gaussian.",
            f"The distance from χ² is {span(two, '.3f')} for pairs and {span(many, '.3f')} for "
            f"{settings.s} neurons; we ask for under {_CLOSE} at every p.",
            judge(pd.concat([two, many]), high=_CLOSE),
        )


STUDY = Study(
    "independence",
    "Independence",
    "Whether neurons of one network may be treated as independent (the paper's figures 4 to 6).",
    (VALUES, Probe(pairs)),
    tabulate,
    charts,
    claims,
)
