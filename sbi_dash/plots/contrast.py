"""The data (orange) against the nearest model (blue)."""

from __future__ import annotations

import numpy as np
from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, HoverTool

from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit
from sbi_dash.plots.axes import fit_log_axis, log_figure
from sbi_dash.plots.numbers import decoration
from sbi_dash.plots.style import BLUE, FONT, ORANGE, no_data, set_range
from sbi_dash.spikes.statistics import TrainStatistics
from sbi_dash.spikes.wording import shortened

_SIDES = {"Model": BLUE, "Data": ORANGE}


class CumulativeChart:
    """Two distributions of positive values, which may lie decades apart, without any choice of bins."""

    def __init__(self, x_label: str, y_label: str) -> None:
        self.figure = plot = log_figure(x_label, y_label, "x")
        self._sides = {side: ColumnDataSource(no_data("x y")) for side in _SIDES}
        for side, source in self._sides.items():
            plot.step(source=source, mode="after", color=_SIDES[side], line_width=2, legend_label=side)
        plot.legend.location = "top_left"
        set_range(plot.y_range, 0, 103)

    def show(self, data: Floats, model: Floats) -> None:
        shown: list[float] = []
        for side, values in (("Data", data), ("Model", model)):
            ordered = np.sort(values)
            x = np.unique(ordered[np.linspace(0, len(ordered) - 1, min(len(ordered), 500)).astype(int)][:-1])
            x = np.r_[x, ordered[-1:]]
            x = x[x > 0]  # Zeros lift the start of the curve.
            below = np.r_[np.searchsorted(ordered, x[:1]), np.searchsorted(ordered, x, side="right")]
            self._sides[side].data = {"x": np.r_[x[:1], x], "y": 100 * below / max(len(ordered), 1)}
            shown += x.tolist()
        fit_log_axis(self.figure, "x", shown, 1.1)


class RegularityChart:
    """Each unit's CV against its rate. The units that the findings name are labelled."""

    def __init__(self) -> None:
        self.figure = plot = log_figure("Rate (Hz)", "CV of the intervals")
        self._model, self._named = ColumnDataSource(no_data("x y")), ColumnDataSource(no_data("x y text"))
        self._data = ColumnDataSource(no_data("x y unit"), name="regularity")
        plot.scatter(source=self._model, color=BLUE, size=4, alpha=0.4, line_color=None, legend_label="Model")
        dots = plot.scatter(
            source=self._data, color=ORANGE, marker="diamond", size=9, alpha=0.8, legend_label="Data"
        )
        names = plot.text(
            source=self._named, text_font=value(FONT), text_font_size="11px", text_color=ORANGE, x_offset=5
        )
        decoration(names)
        plot.legend.location = "center_left"
        tips = [("Unit", "@unit"), ("Rate", "@x{0.00} Hz"), ("CV", "@y{0.000}")]
        plot.add_tools(HoverTool(renderers=[dots], tooltips=tips, limit=1))

    def show(self, fit: Fit, model: TrainStatistics) -> None:
        data = fit.question.data
        rates, cvs = data.settled_statistics.rates / data.bin_width, data.settled_statistics.cvs
        cvs = cvs.clip(0.01)  # Equal intervals would fall off a log axis.
        named = [data.names.index(name) for finding in fit.findings for name in finding.units[:2]]
        self._data.data = {"x": rates, "y": cvs, "unit": list(data.names)}
        self._named.data = {
            "x": rates[named],
            "y": cvs[named],
            "text": [shortened(data.names[i], 12) for i in named],
        }
        self._model.data = {"x": model.rates / data.bin_width, "y": model.cvs}
        fit_log_axis(self.figure, "x", np.r_[rates, model.rates / data.bin_width], 1.2)
        fit_log_axis(self.figure, "y", np.r_[cvs, model.cvs], 1.1)
