"""See a network spike, and follow one of its neurons."""

from __future__ import annotations

from typing import Any

import panel as pn
import param

from sbi_dash.cached import cached_property
from sbi_dash.errors import InputError
from sbi_dash.model.cost import step_seconds
from sbi_dash.model.parameters import MAX_NEURONS
from sbi_dash.model.run import Run
from sbi_dash.plots.intervals import intervals_of
from sbi_dash.plots.run_source import RunSource, replayable_steps
from sbi_dash.plots.screen import Window
from sbi_dash.plots.traces import TraceChart, Traces, trace
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.link_format import read_numbers
from sbi_dash.ui.parts import Card, Notice, Tiles, figure_pane, stack
from sbi_dash.ui.raster_view import RasterView
from sbi_dash.ui.serving.afterwards import Afterwards
from sbi_dash.ui.serving.limits import round_down
from sbi_dash.ui.show_code import ShowCode
from sbi_dash.ui.simulate import summary
from sbi_dash.ui.simulate.details import Details
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.visitor import Visitor

_FIRST_NEURON = 25  # In the middle of the opening view.
_STEPS = {"Previous": "Follow the neuron before", "Next": "Follow the next neuron"}


class SimulateTab(Tab):
    neuron = param.Integer(None, bounds=(0, None), doc="The followed neuron, if the visitor chose it.")
    view = param.String(doc="The raster's `Window` as text, if the visitor chose it.")

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._run: Run | None = None
        self._opening: Window | None = None
        self._details_are_stale, self._afterwards = True, Afterwards(visitor.schedule)
        self._tiles = Tiles(*(Tile(label, "…", "waiting for the first run") for label in summary.LABELS))
        self._alarm, self._error = Notice(), Notice()
        self._trace_job, self._interval_job = visitor.job("Tracing"), visitor.job("Counting intervals")
        self._interval_job.is_detail = True
        self._error.follow(self._trace_job, self._interval_job)

        self._raster = RasterView(visitor, "Spikes and population rate", height=186)
        # As tall as the window allows with the potentials still in sight.
        self._raster.chart.figure.styles = {"min-height": "min(100vh - 582px, 440px)"}
        self._traces = TraceChart(self._raster.chart.time, height=170)
        self._trace_card = Card(
            "Membrane potentials",
            figure_pane(self._traces.figure),
            tools=[Buttons("Neuron", _STEPS, self._step), ShowCode(visitor, self._code)],
            lines=1,
        )

        self._layout = stack(self._tiles, self._alarm, self._error, self._raster, self._trace_card)

        self._raster.param.watch(self._show_neuron, "row")
        self._raster.param.watch(self._show_traces, "window")
        self._raster.param.watch(self._remember, ["row", "window"])
        visitor.link.bind("neuron", self, "neuron", check=self._check_neuron)
        visitor.link.bind("view", self, "view", check=_window_of)
        self.follow(self._show_run, visitor, "run", "preview")

    def __panel__(self) -> pn.Column:
        return self._layout

    @cached_property
    def _details(self) -> Details:
        details = Details(self._choose)
        self._layout.append(details.layout)
        return details

    def _code(self) -> str:
        from sbi_dash.report.snippets import simulation_code  # Late, as it brings all of the inference along.

        return simulation_code(self.visitor.run or self.visitor)

    def _show_run(self) -> None:
        run, raster = self.visitor.preview or self.visitor.run, self._raster
        linked = self._run is None
        if run is None or (run is not self.visitor.run and self._looks_beyond(run)):
            return
        self._tiles.show(*summary.tiles(run, preview=run is not self.visitor.run))
        title, text = summary.alarm(run)
        self._alarm.show(text, "warning", title=title)

        # A view that the visitor chose outlasts a change of settings, so that runs can be compared.
        source, window = RunSource(run), raster.window
        resized = not self._run or self._run.model.n != run.model.n
        if linked and self.view:
            window = _window_of(self.view)
        elif resized or run.state == "died out":
            window = None
        elif raster.source and window == raster.source.whole and window != self._opening:
            window = source.whole
        fresh = window is None or window == self._opening
        self._run = None  # Hold the neuron's figures back until all of this has changed.
        raster.show(source, source.close_up() if fresh else window)
        self._opening = raster.window if fresh else None
        if linked and self.neuron is not None and self.neuron < run.model.n:
            raster.row = self.neuron
        elif resized:
            raster.row = _first_neuron(run)
        self._run = run
        self._remember()
        self._show_neuron()

    def _looks_beyond(self, preview: Run) -> bool:
        """Whether showing the preview would lose the stretch of time that the visitor chose."""
        everything = self._raster.source and self._raster.window == self._raster.source.whole
        return (
            bool(self.view) and not everything and _window_of(self.view).stop > preview.steps * STEP_SECONDS
        )

    def _remember(self, *_: Any) -> None:
        if self._run is not None:
            row, window = self._raster.row, self._raster.window
            self.neuron = None if row == _first_neuron(self._run) else row
            self.view = "" if window == self._opening else ",".join(f"{end:.10g}" for end in window)

    def _check_neuron(self, neuron: int) -> None:
        if neuron >= self.visitor.model.n:
            raise InputError(f"The neurons are numbered from 0 to {self.visitor.model.n - 1:,}.")

    def _show_neuron(self, *_: Any) -> None:
        """The figures further down wait for the traces, so that what is in view changes first."""
        self._afterwards.drop()
        self._interval_job.drop()
        self._details_are_stale = True
        self._show_traces()

    def _show_traces(self, *_: Any) -> None:
        run, neuron, window = self._run, self._raster.row, self._raster.window
        if run is None or neuron is None:
            return

        def paint(traces: Traces) -> None:
            self._traces.show(traces)
            self._trace_card.caption.show(f"{traces.describe()} Click the raster to follow another.")
            if self._details_are_stale:
                self._afterwards.do(lambda: self._show_details(run, neuron))

        self._trace_job.start(lambda progress: trace(run, neuron, window, progress), paint)

    def _show_details(self, run: Run, neuron: int) -> None:
        # As much of the run as is quick to replay, or for a large network enough to be worth a short wait.
        wanted = max(replayable_steps(run, 0.2), min(replayable_steps(run, 2), 2000))
        steps, self._details_are_stale = min(run.steps, round_down(wanted)), False
        self._interval_job.start(
            lambda progress: intervals_of(run.record([neuron], 0, steps, progress), str(neuron)),
            lambda intervals: self._details.show(run, neuron, steps, intervals),
            seconds=steps * step_seconds(run.model),
        )

    def _choose(self, neuron: int | None) -> None:
        """Follow a neuron, and bring its row into view."""
        if neuron is None or self._run is None:
            return
        window = self._raster.window
        self._raster.row = neuron = neuron % self._run.model.n
        if not window.low <= neuron < window.high:
            rows = window.high - window.low
            self._raster.move_to(window._replace(low=neuron - rows // 2, high=neuron - rows // 2 + rows))

    def _step(self, label: str) -> None:
        self._choose((self._raster.row or 0) + (1 if label == "Next" else -1))


def _first_neuron(run: Run) -> int:
    return _FIRST_NEURON if run.model.n > 2 * _FIRST_NEURON else int(run.graph.in_degrees.argmax())


def _window_of(text: str) -> Window:
    start, stop, low, high = read_numbers(text, 4)
    if not (-1 <= start <= stop - STEP_SECONDS and stop <= 1e7 and 0 <= low <= high - 1 < MAX_NEURONS):
        raise InputError("Give the first and last second, then the first row and the one after the last.")
    return Window(start, stop, int(low), int(high))
