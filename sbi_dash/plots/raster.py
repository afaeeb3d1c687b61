"""The raster and the mean rate, on one time axis."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np
from bokeh.core.properties import field
from bokeh.models import (
    AdaptiveTicker,
    BoxZoomTool,
    ColumnDataSource,
    CustomJSTickFormatter,
    Dodge,
    LinearColorMapper,
    PanTool,
    Range1d,
    WheelZoomTool,
)

from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.screen import Screen, SpikeSource, Window
from sbi_dash.plots.style import BLUE, DENSITY, GREY, ORANGE, new_figure, no_data, set_range
from sbi_dash.spikes.wording import shortened

_NARROWEST_BINS = 10
_TIME, _RATE = "Time (s)", "Rate (Hz)"


def time_figure(
    time: Range1d, y_label: str, *, pan: Literal["width", "both"] = "width", **options: Any
) -> Any:
    """A figure that lines up with the others on this time axis, and moves it."""
    # Plain scrolling is left to the page. A pinch on a trackpad arrives as Ctrl + scroll.
    wheel = WheelZoomTool(dimensions="width", modifiers={"ctrl": True}, maintain_focus=False, visible=False)
    tools = [PanTool(dimensions=pan), wheel]
    options = {"y_range": Range1d(), "min_border_left": 84, "min_border_right": 34, **options}
    options["tags"] = ["wide"]  # The shape of its download.
    plot = new_figure(_TIME, y_label, x_range=time, tools=tools, active_scroll=wheel, **options)
    plot.xaxis.ticker.desired_num_ticks = 8
    return plot


def whole_number_ticker() -> AdaptiveTicker:
    return AdaptiveTicker(min_interval=1, num_minor_ticks=0)


class RasterChart:
    def __init__(self, height: int = 220, colour: str = BLUE) -> None:
        self.time: Any = Range1d()
        self.rows: Any = Range1d(start=-0.5, end=0.5)
        self.figure = plot = time_figure(
            self.time, "Neuron", pan="both", y_range=self.rows, height=height, toolbar_location="right"
        )
        plot.add_tools(BoxZoomTool())
        plot.grid.visible = False
        plot.yaxis.ticker = whole_number_ticker()
        # The names travel as data, never as code.
        self._names = ColumnDataSource({"name": []})
        plot.yaxis.formatter = CustomJSTickFormatter(
            args={"names": self._names}, code="return names.data.name[tick] ?? String(tick)"
        )
        self._colours = LinearColorMapper(palette=DENSITY, low=0, high=1, nan_color=f"{GREY}40", name=_RATE)
        self._image = ColumnDataSource(no_data("image x y dw dh"), name="density")
        self._spikes = ColumnDataSource(no_data("time row"), name="spikes")
        self._marked = ColumnDataSource(no_data("time row"))
        self._band = ColumnDataSource(no_data("y0 y1"))
        self._unobserved = ColumnDataSource(no_data("x0 x1"))
        self._row: int | None = None
        self._row_names: list[str] = []
        self._screen: Screen | None = None
        density = plot.image(source=self._image, color_mapper=self._colours, name="Density")
        plot.vstrip(
            source=self._unobserved, fill_color=GREY, fill_alpha=0.25, line_color=None, name="Not observed"
        )
        band = plot.hstrip(
            source=self._band, fill_color=ORANGE, fill_alpha=0.14, line_color=ORANGE, line_alpha=0.4
        )
        self._reach = Dodge(), Dodge()
        ends = [field("row", reach) for reach in self._reach]
        spikes, marked = (
            plot.segment("time", ends[0], "time", ends[1], source=source, color=ink, line_width=2)
            for source, ink in ((self._spikes, colour), (self._marked, ORANGE))
        )
        decoration(band, marked)
        give_numbers(spikes, self._spike_numbers)
        give_numbers(density, self._density_numbers)

    @property
    def window(self) -> Window:
        low, high = math.floor(self.rows.start + 0.5), math.ceil(self.rows.end + 0.5)
        return Window(self.time.start, self.time.end, low, high)

    def move_to(self, window: Window) -> None:
        set_range(self.time, window.start, window.stop)
        set_range(self.rows, window.low - 0.5, window.high - 0.5)

    def frame(self, source: SpikeSource) -> None:
        """Name the rows, and keep zooming and panning within the source."""
        whole = source.whole
        narrowest = min(_NARROWEST_BINS * source.resolution, whole.stop - whole.start)
        self.time.update(bounds=(whole.start, whole.stop), min_interval=narrowest)
        self.rows.update(bounds=(-0.5, whole.high - 0.5), min_interval=1)
        self.figure.yaxis.axis_label = source.noun.capitalize()
        self._row_names = names = [source.row_name(row) for row in range(whole.high)]
        numbered = all(name == str(row) for row, name in enumerate(names))
        self._names.data = {"name": [] if numbered else [_tick_label(name) for name in names]}

    def show(self, screen: Screen) -> None:
        self._screen, edges, window = screen, screen.edges, screen.window
        if screen.spikes is None:
            self._colours.update(low=screen.colour_range[0], high=screen.colour_range[1])
            self._spikes.data, self._unobserved.data = no_data("time row"), no_data("x0 x1")
            bands, columns = screen.density.shape
            self._image.data = {
                "image": [screen.density.astype(np.float32)],
                "x": [edges[0]],
                "y": [window.low - 0.5],
                "dw": [(edges[1] - edges[0]) * columns],
                "dh": [window.band * bands],
            }
        else:
            self._image.data = no_data("image x y dw dh")
            self._spikes.data = {"time": screen.spikes[0], "row": screen.spikes[1].astype(np.int32)}
            reach = max(0.4, (window.high - window.low) / 160)  # Never thinner than about two pixels.
            self._reach[0].value, self._reach[1].value = -reach, reach
            gaps = edges[np.flatnonzero(np.diff(np.r_[False, np.isnan(screen.rate), False]))]
            self._unobserved.data = {"x0": gaps[::2], "x1": gaps[1::2]}
        self.mark(self._row)

    def mark(self, row: int | None) -> None:
        """Pick out one row."""
        self._row = row
        own = np.asarray(self._spikes.data["row"]) == row
        self._marked.data = {name: np.asarray(column)[own] for name, column in self._spikes.data.items()}
        self._band.data = no_data("y0 y1") if row is None else {"y0": [row - 0.5], "y1": [row + 0.5]}

    def _named(self, rows: Any) -> Any:
        return np.take(np.array(self._row_names, dtype=object), rows, mode="clip")

    def _spike_numbers(self) -> Columns:
        times, rows = self._spikes.data["time"], np.asarray(self._spikes.data["row"], dtype=int)
        return {"Series": "Spike", _TIME: times, self.figure.yaxis.axis_label: self._named(rows)}

    def _density_numbers(self) -> Columns:
        if self._screen is None or self._screen.spikes is not None:
            return {}
        edges, window, noun = self._screen.edges, self._screen.window, self.figure.yaxis.axis_label
        bands, columns = np.indices(self._screen.density.shape).reshape(2, -1)
        first = window.low + window.band * bands
        return {
            f"{_TIME} from": edges[columns],
            f"{_TIME} to": edges[columns + 1],
            f"{noun} from": self._named(first),
            f"{noun} to": self._named(np.minimum(first + window.band, window.high) - 1),
            _RATE: self._screen.density.ravel(),
        }


class RateChart:
    def __init__(self, time: Range1d, height: int = 84) -> None:
        self.figure = plot = time_figure(time, _RATE, height=height)
        plot.yaxis.ticker.desired_num_ticks = 3
        self._data = ColumnDataSource(no_data("time rate"), name="rate")
        line = plot.line("time", "rate", source=self._data, color=BLUE, line_width=1.4, name="Mean rate")
        give_numbers(line, self._numbers)

    def _numbers(self) -> Columns:
        times, rates = self._data.data["time"], self._data.data["rate"]
        return {f"{_TIME} from": times[::2], f"{_TIME} to": times[1::2], _RATE: rates[::2]}

    def show(self, screen: Screen) -> None:
        self._data.data = {"time": np.repeat(screen.edges, 2)[1:-1], "rate": np.repeat(screen.rate, 2)}
        top = 1.1 * np.nanmax(screen.rate, initial=0) or 1
        if not 0.7 * self.figure.y_range.end < top <= 1.1 * self.figure.y_range.end:  # Steady while panning.
            set_range(self.figure.y_range, -0.02 * top, top)


def _tick_label(name: str) -> str:
    """Short, and with an invisible break in each mark with which Bokeh would start mathematics."""
    return shortened(name, 8).replace("$", "$\u200b").replace("\\", "\\\u200b")
