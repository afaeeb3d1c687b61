"""Sampling distributions: one being built from simulated neurons, and the table's along p."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bokeh.core.properties import value
from bokeh.models import ColumnDataSource

from sbi_dash.inference.features import Floats
from sbi_dash.inference.likelihood import Likelihood
from sbi_dash.plots.lesson.frame import add_legend, lesson_figure
from sbi_dash.plots.style import BLUE, FONT, GREY, ORANGE, no_data, set_range
from sbi_dash.spikes.binning import STEP_SECONDS

AXES = {"rate": "Rate (Hz)", "shape": "Gamma shape of the intervals"}
_UNITS = {"rate": 1 / STEP_SECONDS, "shape": 1.0}
_BINS = 36


class Density(NamedTuple):
    """One neuron's sampling distribution, in the units of `AXES`."""

    statistic: str
    p: float
    x: Floats
    y: Floats

    @classmethod
    def of(cls, likelihood: Likelihood, p: float) -> Density:
        p, x, y = likelihood.density(p)
        unit = _UNITS[likelihood.statistic]
        return cls(likelihood.statistic, p, x[::4] * unit, y[::4] / unit)


def observed_values(likelihood: Likelihood) -> Floats:
    """Each neuron's statistic in the same units; NaN where it has none."""
    return likelihood.values * _UNITS[likelihood.statistic]


class HistogramChart:
    def __init__(self) -> None:
        self.figure = plot = lesson_figure(AXES["rate"], "Neurons")
        plot.yaxis.ticker.min_interval = 1
        self._bars = ColumnDataSource(no_data("left right top"), name="lesson histogram")
        self._table = ColumnDataSource(no_data("x y"))
        bars = plot.quad(source=self._bars, bottom=0, color=ORANGE, fill_alpha=0.55)
        table = plot.line(source=self._table, color=BLUE, line_width=3)
        add_legend(plot, {"Your simulations": bars, "The table": table})

    def show(self, values: Floats, density: Density) -> None:
        values = values[np.isfinite(values)]
        low, high = values.min(initial=density.x[0]), values.max(initial=density.x[-1])
        width = (high - low) / _BINS
        if density.statistic == "rate":  # Counts are whole, so other bins would leave a comb.
            low, width = np.floor(low) - 0.01, np.ceil(width)
        counts, edges = np.histogram(values, low + width * np.arange(_BINS + 3))
        expected, full = density.y * width * len(values), counts > 0
        self._bars.data = {"left": edges[:-1][full], "right": edges[1:][full], "top": counts[full]}
        self._table.data = {"x": density.x, "y": expected}
        self.figure.xaxis.axis_label = AXES[density.statistic]
        set_range(self.figure.x_range, low, high + width)
        set_range(self.figure.y_range, 0, 1.1 * max(counts.max(), expected.max(), 2))


class FamilyChart:
    """The density at one p among those at others, with observed values along the axis."""

    def __init__(self, name: str) -> None:
        self.figure = plot = lesson_figure(AXES["rate"], "Density")
        self._others = ColumnDataSource(no_data("xs ys x y text"), name=f"{name} table")
        self._chosen = ColumnDataSource(no_data("xs ys x y text"), name=f"{name} density")
        self._observed = ColumnDataSource(no_data("x"), name=f"{name} values")
        for source, colour, weight in ((self._others, GREY, 1), (self._chosen, BLUE, 3)):
            plot.patches(source=source, color=colour, fill_alpha=0.08 * weight, line_width=weight)
        font = {"text_font": value(FONT), "text_align": "center"}
        plot.text(source=self._others, color=GREY, text_font_size="12px", y_offset=-2, **font)
        bold = {"text_font_size": "14px", "text_font_style": "bold"}
        plot.text(source=self._chosen, color=BLUE, y_offset=-18, **font, **bold)
        plot.scatter(
            source=self._observed, y=0, marker="dash", angle=np.pi / 2, size=44, color=ORANGE, line_width=2
        )

    def show(self, chosen: Density, others: Sequence[Density], observed: Sequence[float] = ()) -> None:
        every = [chosen, *others]
        top = max(d.y.max() for d in every)
        for source, densities, prefix in ((self._others, others, ""), (self._chosen, [chosen], "p = ")):
            source.data = {
                "xs": [np.r_[d.x[0], d.x, d.x[-1]].astype(np.float32) for d in densities],
                "ys": [np.r_[0, d.y, 0].astype(np.float32) for d in densities],
                "x": [d.x[d.y.argmax()] for d in densities],
                "y": [top if d is chosen else d.y.max() for d in densities],
                "text": [f"{prefix}{d.p:.3g}" for d in densities],
            }
        self._observed.data = {"x": list(observed)}
        x = np.concatenate([observed, *(d.x for d in every)])
        self.figure.xaxis.axis_label = AXES[chosen.statistic]
        set_range(self.figure.x_range, x.min() - 0.06 * np.ptp(x), x.max() + 0.04 * np.ptp(x))
        set_range(self.figure.y_range, 0, 1.22 * top)
