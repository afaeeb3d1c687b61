"""Any chart of a study: lines or points, with Monte Carlo error bars."""

from __future__ import annotations

import math
from itertools import cycle
from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d
from bokeh.models.annotations import Legend, LegendItem

from sbi_dash.plots.axes import fit_log_axis, log_figure
from sbi_dash.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, no_data, set_range
from sbi_dash.studies.monte_carlo import margins
from sbi_dash.studies.study import Chart

_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, GREY)
_MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle", "hex", "star", "plus")
_LEGEND_LETTERS = 70  # What one row of the legend has room for, in half a laptop's screen.


class StudyChart:
    """Made for one chart's layout. `show` takes that chart again with other numbers."""

    def __init__(self, chart: Chart) -> None:
        series = list(chart.rows.groupby("series", sort=False))
        columns = max(1, min(len(series), _LEGEND_LETTERS // (6 + max(len(str(name)) for name, _ in series))))
        height = 250 + 18 * math.ceil(len(series) / columns)
        self.figure = plot = log_figure(chart.x_label, chart.y_label, chart.log, height=height)
        self._guide = ColumnDataSource(no_data("x y"))
        plot.line(source=self._guide, color=GREY, line_dash="dotted", line_width=1.5)
        self._sources: list[ColumnDataSource] = []
        compact: dict[str, Any] = {"spacing": 4, "glyph_height": 14, "label_height": 14}
        self._items: list[Any] = []
        points = []
        for at, ((name, rows), colour, marker) in enumerate(zip(series, cycle(_COLOURS), cycle(_MARKERS))):
            self._sources.append(
                source := ColumnDataSource(no_data("x y low high"), name=f"{chart.title} {at}")
            )
            look = {"source": source, "color": colour}
            if chart.scatter:
                drawn = [plot.scatter(**look, marker=marker, size=4, alpha=0.45, line_color=None)]
            elif rows.groups.isna().all():  # Not an estimate, but something to hold the estimates against.
                drawn = [plot.line(source=source, color=GREY, line_dash="dashed", line_width=1.5)]
            else:
                dash = "solid" if at < len(_COLOURS) else "dashed"
                drawn = [
                    plot.line(**look, line_width=1.8, line_dash=dash),
                    plot.scatter(**look, marker=marker, size=6),
                ]
                points.append(drawn[1])
            self._items.append(LegendItem(label=str(name), renderers=drawn))
            if drawn[-1] in points:
                bars = plot.segment("x", "low", "x", "high", **look, line_alpha=0.7)
                drawn[0].js_link("visible", bars, "visible")
        legend = Legend(items=self._items, ncols=columns, location="center", click_policy="hide", **compact)
        plot.add_layout(legend, "below")
        tips = [("x", "@x{%.4g}"), ("Value", "@y{%.4g}"), ("95%", "@low{%.4g} to @high{%.4g}")]
        formats: Any = dict.fromkeys(["@x", "@y", "@low", "@high"], "printf")
        plot.add_tools(HoverTool(renderers=points, tooltips=tips, formatters=formats, limit=1))
        self.show(chart)

    def show(self, chart: Chart) -> None:
        margin = margins(chart.rows).to_numpy()
        y = chart.rows.value.to_numpy()
        low, high = np.clip([y - margin, y + margin], *chart.limits)
        low = np.maximum(low, y / 3) if "y" in chart.log else low
        rows = chart.rows.assign(x=chart.rows[chart.x].to_numpy(), y=y, low=low, high=high)
        series = rows.groupby("series", sort=False)
        for source, item, (name, own) in zip(self._sources, self._items, series, strict=True):
            source.data = {column: own[column].to_numpy(np.float64) for column in ("x", "y", "low", "high")}
            item.label = {"value": name}
        ends = np.array([rows.x.min(), rows.x.max()], np.float64)
        guide = ends if chart.guide == "diagonal" else [] if chart.guide is None else [chart.guide] * 2
        self._guide.data = {"x": ends[: len(guide)], "y": guide}
        self.figure.xaxis.axis_label = chart.x_label
        for axis, values in (("x", ends), ("y", np.r_[rows.low, rows.high, guide])):
            if axis in chart.log:
                fit_log_axis(self.figure, axis, values, 1.12)
            else:
                _fit_linear(getattr(self.figure, f"{axis}_range"), values)


def _fit_linear(axis_range: Range1d, values: np.ndarray) -> None:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
    room = 0.05 * (high - low) or 0.05
    set_range(axis_range, low - room, high + room)
