"""What the paper's table keeps of the graphs simulated at one p, over one length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.spikes.statistics import TrainStatistics

STATISTICS = ("rate", "shape")
BIN_EDGES = np.linspace(-8, 8, 81)
"""Histogram bins, in standard deviations from the mean."""


def values_of(trains: TrainStatistics, statistic: str) -> Floats:
    """The paper's φ(y) for each train. A shape is NaN where it is undefined."""
    return trains.rates if statistic == "rate" else trains.shapes


def paper_figures(graphs: Sequence[TrainStatistics]) -> dict[str, Any]:
    rates, shapes = ([values_of(graph, statistic) for graph in graphs] for statistic in STATISTICS)
    # Rates are multiples of 1/T. Spread over that width, they leave no comb in the histogram.
    return statistic_figures("rate", rates, 1 / graphs[0].steps) | statistic_figures("shape", shapes)


def statistic_figures(statistic: str, graphs: Sequence[Floats], blur: float = 0.0) -> dict[str, Any]:
    """Moments and a histogram over all neurons, and each graph's own moments."""
    by_graph = np.ma.masked_invalid(graphs)
    values = by_graph.compressed()
    mean, variance = (values.mean(), values.var(ddof=1)) if len(values) > 1 else (np.nan, np.nan)
    values = values + np.random.default_rng(0).uniform(-0.5, 0.5, len(values)) * blur
    scores = (values - mean) / variance**0.5 if variance > 0 else []
    return {
        f"{statistic}_mean": mean,
        f"{statistic}_variance": variance,
        f"{statistic}_defined": len(values),
        f"{statistic}_histogram": np.histogram(scores, BIN_EDGES)[0].astype(np.float32),
        f"{statistic}_graph_means": by_graph.mean(axis=1).filled(np.nan).astype(np.float32),
        f"{statistic}_graph_variances": by_graph.var(axis=1, ddof=1).filled(np.nan).astype(np.float32),
    }
