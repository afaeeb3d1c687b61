"""Numbers and assumptions as they are shown to users."""

from __future__ import annotations

import math

from sbi_dash.inference.tables.catalogue import weights_for
from sbi_dash.model.parameters import Model

VERDICTS = {
    "fits": "The model fits",
    "rejected": "The model is rejected",
    "out-of-range": "Out of range",
    "too-little-data": "Too little data",
}


def rounded(value: float, interval: tuple[float, float]) -> str:
    """To the second significant digit of the interval's width."""
    decimals = 1 - math.floor(math.log10(max(interval[1] - interval[0], 1e-12)))
    return f"{value:.{max(decimals, 0)}f}"


def span(interval: tuple[float, float]) -> str:
    return " to ".join(rounded(end, interval) for end in interval)


def estimate(value: float, interval: tuple[float, float], level: float) -> str:
    return f"{rounded(value, interval)} ({100 * level:g}% interval {span(interval)})"


def assumptions(model: Model, w_known: bool) -> str:
    weights = weights_for(model.n)
    parts = [
        f"n = {model.n:,}",
        f"w = {model.w:g}" if w_known else f"w anywhere from {weights[0]} to {weights[-1]}",
    ]
    for name, value in model.variant().items():
        parts.append("no reciprocal connections" if name == "reciprocal" else f"{name} = {value}")
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
