"""The look of every figure. Data colours suit both themes, so only a figure's frame follows the theme."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from bokeh.models import BasicTickFormatter, Range1d
from bokeh.plotting import figure
from bokeh.themes import Theme

# After Okabe and Ito's colour-blind-safe set, with a contrast of 3:1 or more on both themes.
BLUE, ORANGE, GREEN, PURPLE, GREY = "#2b7fd0", "#dd6b10", "#0a9c78", "#c2659b", "#808b9b"
DENSITY = [f"{BLUE}{alpha:02x}" for alpha in range(256)]
"""From clear to solid, so that zero is the colour of the page."""

FONT = "Inter, system-ui, sans-serif"


@dataclass(frozen=True)
class Palette:
    """The colours that differ between light and dark. The page has them as CSS variables."""

    page: str
    surface: str
    line: str
    text: str
    muted: str
    accent: str
    warning: str
    danger: str
    success: str


LIGHT = Palette(
    "#f2f4f8", "#ffffff", "#dde2ea", "#18212f", "#586477", "#1d6fbf", "#9a5b00", "#bb2d26", "#08775b"
)
DARK = Palette(
    "#0e131b", "#171e29", "#2c3646", "#e7ebf2", "#9ca8ba", "#6cb2f5", "#f0b454", "#ff8d85", "#4fd1ab"
)


def bokeh_theme(palette: Palette) -> Theme:
    def text(part: str, size: int) -> dict[str, str]:
        look = {"font": FONT, "font_size": f"{size}px", "font_style": "normal", "color": palette.muted}
        return {f"{part}_text_{name}": value for name, value in look.items()}

    lines = {"axis_line_color": palette.line, "major_tick_line_color": palette.line}
    ticks = {"minor_tick_line_color": None, "major_tick_in": 0, "major_tick_out": 4, "axis_label_standoff": 3}
    clear = dict.fromkeys(["background_fill_color", "border_fill_color", "outline_line_color"])
    box = {"background_fill_color": palette.surface, "background_fill_alpha": 0.8, "border_line_color": None}
    attrs = {
        "Plot": clear,
        "Axis": text("axis_label", 12) | text("major_label", 11) | lines | ticks,
        "Grid": {"grid_line_color": palette.line, "grid_line_alpha": 0.55},
        "Legend": text("label", 11) | box | {"padding": 4, "margin": 2, "spacing": 0},
        "ColorBar": text("title", 12) | text("major_label", 11) | box,
        "Title": {"text_font": FONT, "text_color": palette.text},
        "Label": {"text_font": FONT, "text_font_size": "12px", "text_color": palette.muted},
    }
    return Theme(json={"attrs": attrs})


def new_figure(x_label: str, y_label: str, *, height: int = 230, **options: Any) -> Any:
    """A figure as wide as its place, with labelled axes and no toolbar.

    Typed as `Any` because Bokeh's type stubs reject valid calls, such as `image(color_mapper=...)`.
    """
    defaults = {"tools": "", "toolbar_location": None, "sizing_mode": "stretch_width", "min_border_right": 14}
    options = defaults | options
    plot = figure(x_axis_label=x_label, y_axis_label=y_label, height=height, **options)
    plot.toolbar.logo = None
    for axis in plot.axis:
        if type(axis.formatter) is BasicTickFormatter:
            axis.formatter.use_scientific = False
    return plot


def set_range(axis_range: Range1d, start: float, end: float) -> None:
    axis_range.update(start=float(start), end=float(end))


def no_data(columns: str) -> dict[str, Any]:
    """Empty columns for a data source, from their names with spaces between."""
    return {name: [] for name in columns.split()}
