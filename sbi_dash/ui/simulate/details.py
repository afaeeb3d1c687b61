"""The followed neuron in its network: the graph, its intervals, and rate against in-degree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from bokeh.events import Tap
from bokeh.models import TapTool

from sbi_dash.model.run import Run
from sbi_dash.plots.degrees import DegreeChart
from sbi_dash.plots.graph import MAX_NODES, MatrixChart, NodeChart
from sbi_dash.plots.intervals import IntervalChart, Intervals
from sbi_dash.plots.screen import time_span
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.ui.parts import Card, figure_pane, side_by_side


class Details:
    """Calls `choose` with a neuron that was clicked."""

    def __init__(self, choose: Callable[[int | None], Any]) -> None:
        self._choose = choose
        self._graphs: dict[type, tuple[Any, Any]] = {}
        self._intervals, self._degrees = IntervalChart(), DegreeChart()
        self._graph_card = Card("Graph", lines=2)
        self._interval_card = Card("Intervals", figure_pane(self._intervals.figure), lines=2)
        self._degree_card = Card("Rate against in-degree", figure_pane(self._degrees.figure), lines=2)
        self._degrees.figure.add_tools(TapTool(renderers=[self._degrees.dots], mode="replace"))
        self._degrees.points.selected.on_change("indices", self._dot_tapped)
        self.layout = side_by_side(self._graph_card, self._interval_card, self._degree_card)

    def show(self, run: Run, neuron: int, steps: int, intervals: Intervals) -> None:
        """The intervals are those of the run's first `steps`."""
        chart, pane = self._graph(NodeChart if run.model.n <= MAX_NODES else MatrixChart)
        self._graph_card.caption.show(chart.show(run.graph, neuron))
        self._graph_card.show(pane)
        self._degree_card.caption.show(self._degrees.show(run, neuron))
        self._intervals.show(intervals)
        part = f" From the first {time_span(steps * STEP_SECONDS)}." if steps < run.steps else ""
        self._interval_card.caption.show(intervals.describe() + part, title=f"Intervals of neuron {neuron}")

    def _graph(self, kind: type) -> tuple[Any, Any]:
        if kind not in self._graphs:
            chart = kind()
            chart.figure.on_event(Tap, lambda event: self._graph_tapped(chart, event))
            self._graphs[kind] = chart, figure_pane(chart.figure)
        return self._graphs[kind]

    def _graph_tapped(self, chart: Any, event: Tap) -> None:
        if event.x is not None and event.y is not None:
            self._choose(chart.neuron_at(event.x, event.y))

    def _dot_tapped(self, attr: str, old: list[int], new: list[int]) -> None:
        if new:
            self._choose(int(new[0]))
            self._degrees.points.selected.indices = []
