"""From measurements on many graphs to rows of numbers with errors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from sbi_dash.inference.features import Floats

COLUMNS = ["quantity", "series", "p", "s", "x", "value", "error", "groups"]
SHARES = np.r_[0.02, 0.05, 0.1:0.85:0.1, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99]
"""The probabilities at which quantiles are compared."""

_MOST_GROUPS = 25


def estimated(quantity: str, figure: Callable[[Floats], Any], by_graph: Floats, **axes: Any) -> pd.DataFrame:
    """Rows for `figure(by_graph)`, with the jackknife's standard error from leaving out groups of graphs.

    Neurons of one graph are not independent, so only whole graphs (the first axis) are left out.
    """
    groups = min(len(by_graph), _MOST_GROUPS)
    group = np.arange(len(by_graph)) % groups
    without = np.array([figure(by_graph[group != left_out]) for left_out in range(groups)])
    error = without.std(axis=0) * (groups - 1) ** 0.5
    return exact(quantity, figure(by_graph), **axes).assign(error=error.ravel(), groups=groups)


def estimated_share(
    quantity: str, gather: Callable[[Floats], Floats], by_graph: Floats, **axes: Any
) -> pd.DataFrame:
    """The same for a share. `gather` puts each row's outcomes (1, 0, or NaN for none) along a last axis."""
    rows = estimated(quantity, lambda graphs: np.nanmean(gather(graphs), -1), by_graph, **axes)
    return at_least_binomial(rows, np.isfinite(gather(by_graph)).sum(axis=-1))


def at_least_binomial(rows: pd.DataFrame, trials: Any) -> pd.DataFrame:
    """Graphs that all agree give an error of 0, which few trials cannot justify: use Agresti and Coull's."""
    trials = np.ravel(trials)
    share = (rows.value * trials + 2) / (trials + 4)
    return rows.assign(error=np.maximum(rows.error, np.sqrt(share * (1 - share) / (trials + 4))))


def estimated_distance(
    quantity: str, shares: Callable[[Floats], Floats], by_graph: Floats, **axes: Any
) -> pd.DataFrame:
    """The same for `distance_from_uniform(shares(by_graph))`.

    Chance alone gives up to 1.36/√count, which the jackknife cannot see. The interval is at least that wide.
    """
    rows = estimated(quantity, lambda graphs: distance_from_uniform(shares(graphs)), by_graph, **axes)
    chance = 0.68 / np.sqrt(np.isfinite(shares(by_graph)).sum(axis=-1))
    return rows.assign(error=np.maximum(rows.error, chance.ravel()))


def exact(quantity: str, values: Any, **axes: Any) -> pd.DataFrame:
    """A row for each value. The `axes` label its dimensions, in order; a scalar labels every row."""
    labels = [np.atleast_1d(axis) for axis in axes.values()]
    rows = pd.MultiIndex.from_product(labels, names=list(axes)).to_frame(index=False)
    return rows.assign(quantity=quantity, value=np.ravel(values))


def margins(rows: pd.DataFrame) -> pd.Series:
    """Half the width of each row's 95% interval, or 0 where it is exact."""
    return (rows.error * special.stdtrit(rows.groups - 1, 0.975)).where(rows.groups.notna(), 0)


def pooled(by_graph: Floats) -> Floats:
    """From (graphs, …, k) to (…, graphs × k)."""
    return np.moveaxis(by_graph, 0, -2).reshape(*by_graph.shape[1:-1], -1)


def pooled_over_p(by_graph: Floats) -> Floats:
    return pooled(pooled(by_graph))


def pooled_mean(by_graph: Floats) -> Floats:
    return np.nanmean(pooled(by_graph), -1)


def pooled_deviation(by_graph: Floats) -> Floats:
    return np.nanstd(pooled(by_graph), -1, ddof=1)


def standardised(values: Floats) -> Floats:
    return (values - np.nanmean(values, -1, keepdims=True)) / np.nanstd(values, -1, keepdims=True)


def quantiles(values: Floats) -> Floats:
    """At `SHARES`, along the last axis."""
    return np.moveaxis(np.nanquantile(values, SHARES, axis=-1), 0, -1)


def distance_from_uniform(shares: Floats) -> Floats:
    """Kolmogorov's distance along the last axis. Give a law's distribution function of the values."""
    count = np.isfinite(shares).sum(axis=-1, keepdims=True)
    below = np.arange(shares.shape[-1]) + 0.5
    return np.nanmax(np.abs(np.sort(shares) - below / count) + 0.5 / count, axis=-1)
