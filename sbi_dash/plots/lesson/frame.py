"""What makes a figure legible from the back of a room."""

from __future__ import annotations

from typing import Any

from bokeh.models import Range1d
from bokeh.models.annotations import Legend

from sbi_dash.plots.style import new_figure

HEIGHT = 285


def lesson_figure(x_label: str, y_label: str, **options: Any) -> Any:
    defaults: dict[str, Any] = {"height": HEIGHT, "x_range": Range1d(), "y_range": Range1d()}
    return enlarge(new_figure(x_label, y_label, **defaults | options))


def enlarge(plot: Any) -> Any:
    plot.axis.axis_label_text_font_size, plot.axis.major_label_text_font_size = "14px", "13px"
    return plot


def add_legend(plot: Any, entries: dict[str, Any]) -> None:
    """One row above the figure, where it covers nothing."""
    items = [(label, [renderer]) for label, renderer in entries.items()]
    look: dict[str, Any] = {"label_text_font_size": "13px", "spacing": 10, "padding": 0, "glyph_width": 14}
    plot.add_layout(Legend(items=items, orientation="horizontal", location="top_left", **look), "above")


def prune_legend(plot: Any) -> None:
    """Leave out the entries that have nothing to show, for which Bokeh draws no sample."""
    for item in plot.legend[0].items:
        item.visible = any(map(len, item.renderers[0].data_source.data.values()))
