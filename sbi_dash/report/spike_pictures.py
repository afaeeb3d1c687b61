"""Rasters and rates for pages that have no server to redraw them."""

from __future__ import annotations

from typing import Any

from bokeh.models import Range1d, Toolbar

from sbi_dash.plots.raster import RasterChart, RateChart
from sbi_dash.plots.screen import SpikeSource, Window, describe
from sbi_dash.plots.style import BLUE
from sbi_dash.report.blocks import Picture


def raster_picture(source: SpikeSource, window: Window, title: str, colour: str = BLUE) -> Picture:
    chart, screen = RasterChart(colour=colour), source.screen(window)
    chart.frame(source)
    chart.move_to(window)
    chart.show(screen)
    return Picture(_still(chart.figure), title, describe(screen, source))


def overview(source: SpikeSource) -> list[Picture]:
    """The first spikes, and the rate from beginning to end."""
    whole = source.whole
    rate = RateChart(Range1d(start=whole.start, end=whole.stop), height=220)
    rate.figure.yaxis.ticker.desired_num_ticks = 5
    rate.show(source.screen(whole))
    return [
        raster_picture(source, source.close_up(), "The first spikes"),
        Picture(_still(rate.figure), "Rate", f"The mean over all {source.noun}s."),
    ]


def _still(figure: Any) -> Any:
    figure.update(toolbar=Toolbar(), toolbar_location=None, min_border_left=0, min_border_right=14)
    figure.xaxis.ticker.desired_num_ticks = 5
    return figure
