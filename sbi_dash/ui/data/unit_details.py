"""One unit's intervals and autocorrelogram, and its cross-correlogram with another."""

from __future__ import annotations

from typing import Any

import numpy as np
import panel as pn
import param

from sbi_dash.plots.correlogram import Correlogram, CorrelogramChart, correlogram_of
from sbi_dash.plots.log_intervals import LogIntervalChart, LogIntervals, log_intervals_of
from sbi_dash.plots.style import BLUE, ORANGE
from sbi_dash.progress import Progress
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.wording import shortened
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.choice import Choice
from sbi_dash.ui.data.short_names import short_names
from sbi_dash.ui.parts import Card, Notice, figure_pane, side_by_side, stack
from sbi_dash.ui.visitor import Visitor

_WINDOWS = {"±50 ms": 0.05, "±1 s": 1.0}
_SECONDS_A_SPIKE, _SECONDS_A_PAIR = 1e-7, 3e-9


class UnitDetails(param.Parameterized):
    target: Any = param.Selector(
        label="Second unit", doc="The unit whose spikes are counted round the first's."
    )

    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        self._recording: Recording | None = None
        self._name = ""
        self._short: dict[str, str] = {}
        self._job, self._error = visitor.job("Correlating"), Notice()
        self._error.follow(self._job)
        helps = dict.fromkeys(_WINDOWS, "The range of lags in both correlograms")
        self._window = Buttons("Lags", helps, self._set_window, active=next(iter(_WINDOWS)))
        target = Choice(self.param.target, width=104, sizing_mode=None, css_classes=["quiet-label"])
        self.param.watch(self._draw, "target")

        self._intervals = LogIntervalChart()
        self._auto, self._cross = CorrelogramChart("auto", ORANGE), CorrelogramChart("cross", BLUE)
        self._interval_card = Card("Intervals", figure_pane(self._intervals.figure), lines=3)
        self._auto_card = Card(
            "Autocorrelogram", figure_pane(self._auto.figure), lines=3, tools=[self._window]
        )
        self._cross_card = Card("Cross-correlogram", figure_pane(self._cross.figure), lines=3, tools=[target])
        self._layout = stack(
            self._error, side_by_side(self._interval_card, self._auto_card, self._cross_card)
        )

    def show(self, recording: Recording, name: str) -> None:
        self._short = short_names(recording)
        names = list(self._short)
        target = self.target if names == list(self.param.target.objects) else None
        if target is None or (target == name != self._name):
            target = next((other for other in (*recording.names, *names) if other != name), name)
        self._recording = None  # Hold the drawing back until both units are set.
        self.param.target.objects = {short: name for name, short in self._short.items()}
        self.target = target
        self._recording, self._name = recording, name
        self._draw()

    def _set_window(self, label: str) -> None:
        self._window.active = label
        self._draw()

    def _draw(self, *_: Any) -> None:
        recording, name, target = self._recording, self._name, self.target
        if recording is None:
            return
        window = _WINDOWS[self._window.active]
        first, second = (shortened(self._short[unit], 14) for unit in (name, target))

        def count(progress: Progress) -> tuple[LogIntervals, Correlogram, Correlogram]:
            auto = correlogram_of(recording, name, name, window)
            progress(0.5)
            return log_intervals_of(recording, name), auto, correlogram_of(recording, name, target, window)

        def paint(counts: tuple[LogIntervals, Correlogram, Correlogram]) -> None:
            intervals, auto, cross = counts
            self._intervals.show(intervals)
            self._auto.show(auto)
            self._cross.show(cross)
            self._interval_card.caption.show(intervals.describe(), title=f"Intervals of unit {first}")
            self._auto_card.caption.show(f"{auto.describe()} Dashed: steady Poisson spikes at this rate.")
            self._cross_card.caption.show(f"{cross.describe()} At positive lags {second} follows {first}.")

        self._job.start(count, paint, seconds=_counting_seconds(recording, name, target, window))

    def __panel__(self) -> pn.Column:
        return self._layout


def _counting_seconds(recording: Recording, name: str, target: str, window: float) -> float:
    spikes = {unit.name: len(unit.times) for unit in recording.units}
    near = (spikes[name] + spikes[target]) * min(1, 2 * window / np.diff(recording.epochs).sum())
    return spikes[name] * (_SECONDS_A_SPIKE + near * _SECONDS_A_PAIR)
