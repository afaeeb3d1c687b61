"""Logarithmic axes that are labelled with plain numbers."""

from __future__ import annotations

from typing import Any

import numpy as np
from bokeh.models import CustomJSTickFormatter, FixedTicker, Range1d
from numpy.typing import ArrayLike

from sbi_dash.plots.style import new_figure, set_range

_SERIES = ([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8], [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1])


def log_figure(x_label: str, y_label: str, axes: str = "xy", **options: Any) -> Any:
    """A figure whose named `axes` are logarithmic. Set their ranges with `fit_log_axis`."""
    options |= {f"{axis}_axis_type": "log" for axis in axes}
    plot = new_figure(
        x_label, y_label, x_range=Range1d(start=1, end=10), y_range=Range1d(start=1, end=10), **options
    )
    label_plainly(plot, axes)
    return plot


def label_plainly(plot: Any, axes: str) -> None:
    for axis in axes:
        getattr(plot, f"{axis}axis").formatter = CustomJSTickFormatter(
            code="return tick.toLocaleString('en', {maximumSignificantDigits: 3})"
        )
        getattr(plot, f"{axis}axis").ticker = getattr(plot, f"{axis}grid").ticker = FixedTicker()


def fit_log_axis(plot: Any, axis: str, values: ArrayLike, margin: float = 1.05, most_ticks: int = 7) -> None:
    """Span the positive values, with round ticks."""
    shown = np.asarray(values, dtype=np.float64)
    shown = shown[shown > 0]
    low, high = (shown.min() / margin, shown.max() * margin) if len(shown) else (1, 10)
    set_range(getattr(plot, f"{axis}_range"), low, high)
    for series in _SERIES:
        ticks = np.outer(10.0 ** np.arange(-8, 10), series).ravel()
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        if len(ticks) <= most_ticks:
            break
    getattr(plot, f"{axis}axis")[0].ticker.ticks = (
        ticks if len(ticks) > 1 else np.linspace(low, high, 5)[1:-1]
    ).tolist()
