"""A raster that zooms from the whole of a run or recording down to single spikes."""

from __future__ import annotations

from typing import Any

import panel as pn
import param
from bokeh.events import Tap

from sbi_dash.plots.raster import RasterChart, RateChart
from sbi_dash.plots.screen import Screen, SpikeSource, Window, describe
from sbi_dash.plots.style import BLUE
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.parts import Card, Notice, figure_pane
from sbi_dash.ui.visitor import Visitor

_ZOOMS = {"Time −": (3, 1), "Time +": (1 / 3, 1), "Rows −": (1, 2), "Rows +": (1, 0.5)}
_PANS = {"Earlier": -0.5, "Later": 0.5}
_HELP = {
    "Everything": "Show all the time and every row",
    "Close-up": "Show single spikes",
    "Earlier": "Move back by half of the view (or drag the plot)",
    "Later": "Move on by half of the view (or drag the plot)",
    "Time −": "Show more time (or Ctrl + scroll on the plot)",
    "Time +": "Show less time (or Ctrl + scroll on the plot)",
    "Rows −": "Show more rows",
    "Rows +": "Show fewer rows",
}


class RasterView(param.Parameterized):
    """A card with a raster and, below it, the mean rate. Spikes stay on the server.

    More figures can share its time axis: build them on `chart.time`, and append them to `card.layout`.
    """

    window = param.Parameter(doc="The `Window` in view. Change it with `move_to`.")
    row = param.Integer(None, allow_None=True, doc="The row that is picked out. A click sets it.")

    def __init__(
        self,
        visitor: Visitor,
        title: str = "Spikes",
        *,
        height: int = 220,
        compact: bool = False,
        colour: str = BLUE,
    ) -> None:
        """A compact one has neither buttons nor the rate."""
        super().__init__()
        self.source: SpikeSource | None = None
        self.chart = RasterChart(height, colour)
        self.rate = None if compact else RateChart(self.chart.time, height=106)
        self._schedule, self._job, self._error = visitor.schedule, visitor.job("Drawing"), Notice()
        panes = [figure_pane(chart.figure) for chart in (self.chart, self.rate) if chart]
        tools = [] if compact else [Buttons("Zoom", _HELP, self._zoom)]
        self.card = Card(title, self._error, *panes, tools=tools, lines=1)
        self.card.caption.__panel__().styles |= {"flex": "1 1 300px"}  # With less, the buttons go below.
        self.chart.figure.xaxis.visible = compact
        self.chart.figure.on_event(Tap, self._tapped)
        for axis_range in (self.chart.time, self.chart.rows):
            for end in ("start", "end"):
                axis_range.on_change(end, self._moved)
        self._error.follow(self._job)
        self.param.watch(lambda event: self.chart.mark(event.new), "row")

    def show(self, source: SpikeSource, window: Window | None = None) -> None:
        """Show another source: all of it, unless a window is given."""
        self.source = source
        self.chart.frame(source)
        self.move_to(window or source.whole)

    def move_to(self, window: Window) -> None:
        if self.source:
            self.chart.move_to(window.inside(self.source.whole))
            self._draw()

    def _zoom(self, label: str) -> None:
        if not self.source:
            return
        if label in _ZOOMS:
            time, rows = _ZOOMS[label]
            time = max(time, self.chart.time.min_interval / (self.window.stop - self.window.start))
            self.move_to(self.window.zoomed(time, rows))
        elif label in _PANS:
            start, stop, low, high = self.window
            shift = _PANS[label] * (stop - start)
            self.move_to(Window(start + shift, stop + shift, low, high))
        else:
            self.move_to(self.source.whole if label == "Everything" else self.source.close_up())

    def _moved(self, attr: str, old: Any, new: Any) -> None:
        # A gesture changes up to four ends, one after another: look when all have arrived.
        self._schedule(self._draw_if_moved)

    def _draw_if_moved(self) -> None:
        if self.source and self.chart.window.inside(self.source.whole) != self.window:
            self._draw()

    def _draw(self) -> None:
        source = self.source
        assert source
        window = self.chart.window.inside(source.whole)
        if window.start < window.stop:
            self._job.start(lambda progress: source.screen(window, progress), self._paint)
            self.window = window

    def _paint(self, screen: Screen) -> None:
        assert self.source
        self.chart.show(screen)
        if self.rate:
            self.rate.show(screen)
        self.card.caption.show(describe(screen, self.source))

    def _tapped(self, event: Tap) -> None:
        if self.window and event.y is not None and self.window.low <= round(event.y) < self.window.high:
            self.row = round(event.y)

    def __panel__(self) -> pn.Column:
        return self.card.layout
