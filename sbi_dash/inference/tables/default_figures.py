"""What a default table keeps of the graphs simulated at one p, over one length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from sbi_dash.inference.features import Features, Floats, shape_basis, shape_weights
from sbi_dash.spikes.statistics import TrainStatistics

SHAPE_TERMS = tuple(f"shape_term_{power}" for power in range(4))
BUSY_FIGURES = (
    *SHAPE_TERMS,
    *("shape_within", "shape_between", "shape_kurtosis"),
    *("unit_drift", "unit_drift_variance", "common_drift", "cv"),
)
"""NaN where too few neurons have enough intervals."""


def default_figures(graphs: Sequence[TrainStatistics]) -> dict[str, Any]:
    """Moments within and between graphs. A graph whose activity has died out only lowers `alive`."""
    survivors = [graph for graph in graphs if graph.block_counts[:, -1].any()]
    alive = [Features.of(graph) for graph in survivors]
    figures: dict[str, Any] = {"alive": len(alive) / len(graphs)} | dict.fromkeys(BUSY_FIGURES, np.nan)
    if len(alive) < 2:
        return figures | dict.fromkeys(["rate", "mean", "within", "between", "kurtosis", "busy"], np.nan)
    activity = [graph.activity for graph in alive]
    figures |= {"mean": np.mean(activity), "busy": np.mean([graph.busy for graph in alive])}
    figures |= _variances(activity) | {"rate": np.mean([graph.rates for graph in survivors])}
    busy = [graph for graph in alive if len(graph.intervals) > 1]
    if len(busy) < 2 or sum(len(graph.intervals) for graph in busy) < 40 or figures["within"] == 0:
        return figures

    centre, scale = figures["mean"], figures["within"] ** 0.5
    bases = [shape_basis(graph.activity[graph.busy], centre, scale) for graph in busy]
    weights = [shape_weights(graph.activity[graph.busy], centre) for graph in busy]
    root = np.concatenate(weights) ** 0.5  # So that the weighted residuals sum to zero.
    log_shapes = np.concatenate([graph.log_shapes for graph in busy])
    terms = np.linalg.lstsq(np.concatenate(bases) * root[:, None], log_shapes * root)[0]
    residuals = [w * (g.log_shapes - basis @ terms) for g, basis, w in zip(busy, bases, weights, strict=True)]
    unit_drift = np.concatenate([graph.unit_drift for graph in busy])
    return (
        figures
        | dict(zip(SHAPE_TERMS, terms, strict=True))
        | {f"shape_{name}": value for name, value in _variances(residuals).items()}
        | {"unit_drift": unit_drift.mean(), "unit_drift_variance": unit_drift.var()}
        | {"cv": np.median(np.concatenate([graph.cvs for graph in busy]))}
        | {"common_drift": np.mean([graph.common_drift for graph in busy])}
    )


def _variances(by_graph: Sequence[Floats]) -> dict[str, float]:
    deviations = np.concatenate([values - values.mean() for values in by_graph])
    spread = np.mean(deviations**2)
    return {
        "within": (deviations**2).sum() / (len(deviations) - len(by_graph)),
        "between": np.var([values.mean() for values in by_graph], ddof=1),
        "kurtosis": np.mean(deviations**4) / spread**2 - 3 if spread else 0.0,
    }
