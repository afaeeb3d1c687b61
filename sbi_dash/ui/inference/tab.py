"""A verdict on the model and, if it fits, an estimate of p."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import panel as pn

from sbi_dash.inference import wording
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.infer import answer
from sbi_dash.inference.question import Question
from sbi_dash.model.cost import simulation_seconds
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import Run
from sbi_dash.progress import Progress
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import Sample
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.inference.controls import RECORDING, SIMULATION, Choices, sidebar
from sbi_dash.ui.inference.results import Results
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Notice, stack
from sbi_dash.ui.serving.limits import check_neurons, reading_seconds
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.table_gate import TableGate
from sbi_dash.ui.visitor import Visitor


@dataclass(frozen=True, eq=False)
class Measured:
    """Every unit's statistics, kept so that changing s, method or level costs nothing."""

    source: Run | Recording
    sample: Sample


class InferenceTab(Tab):
    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self.choices = choices = Choices()
        self._measured: Measured | None = None
        self._simulated_s = choices.s
        self._measuring = visitor.job("Measuring every unit")
        inferring = visitor.job("Inferring")
        self._gate = TableGate(inferring)
        self._prompt = Notice()
        self._confirm = Buttons(
            "Assumptions",
            {"Confirm n and w": "Infer p under these"},
            lambda _: choices.param.update(confirmed=True),
            css_classes=["primary"],
        )
        self._waiting = stack(self._prompt, self._confirm, JobBar(self._measuring), gap=8)
        self._results = Results(visitor, estimate_w=lambda: choices.param.update(unknown_w=True))
        self.sidebar = sidebar(visitor, choices)

        visitor.param.watch(self._loaded, "loaded")
        visitor.param.watch(self._reset_s, "recording")
        choices.param.watch(self._switch, "source")
        choices.assumed.param.watch(lambda *_: choices.param.trigger("confirmed"), list(Model().settings()))
        self._measuring.param.watch(lambda _: self._wait(), ["error", "cancelled"])
        inferring.param.watch(lambda event: self._results.withdraw(hide=True) if event.new else None, "error")
        if visitor.recording is not None:
            self._loaded()
        self._switch()
        self.follow(self._refresh, visitor, "run", "recording")
        self.follow(
            self._refresh, choices, "source", "s", "draw", "method", "level", "unknown_w", "confirmed"
        )

    def __panel__(self) -> pn.Column:
        return stack(self._waiting, self._gate, self._results)

    def _loaded(self, *_: Any) -> None:
        self.choices.param.update(source=RECORDING, confirmed=False)

    def _switch(self, *_: Any) -> None:
        self.shows_network = self.needs_run = self.choices.source == SIMULATION
        if self.needs_run:
            self.choices.s = self._simulated_s
        else:
            self._simulated_s = self.choices.s
            self._reset_s()

    def _reset_s(self, *_: Any) -> None:
        """A recording starts with all of its selected units."""
        if self.choices.source == RECORDING and self.visitor.recording is not None:
            self.choices.s = max(len(self.visitor.recording.names), 1)

    def _refresh(self) -> None:
        choices, visitor = self.choices, self.visitor
        source = visitor.run if choices.source == SIMULATION else visitor.recording
        if source is None:
            drop = "Drop a file of spike times on the left, such as a CSV with the columns unit and time_s."
            self._wait("Waiting for the simulation." if choices.source == SIMULATION else drop)
        elif isinstance(source, Recording) and not source.names:
            self._wait("No unit is selected. Choose some in the Data tab.")
        elif isinstance(source, Recording) and not choices.confirmed:
            given = wording.assumptions(choices.assumed, not choices.unknown_w)
            text = (
                f"An estimate of p holds only for an assumed network: at present {given}. "
                f"Set these on the left for {visitor.recording_title}, then confirm."
            )
            self._wait(text, confirm=True)
        elif self._measured and self._measured.source is source:
            self._ask(self._measured)
        else:
            self._measure(source)

    def _wait(self, text: str = "", *, confirm: bool = False) -> None:
        """No result stays in view that belongs to other data."""
        if text:
            self._measuring.drop()
        elif self._measuring.running:
            return
        self._gate.clear()
        self._prompt.show(text)
        self._confirm.visible, self._waiting.visible = confirm, True
        self._results.withdraw(hide=True)

    def _measure(self, source: Run | Recording) -> None:
        def work(progress: Progress) -> Measured:
            if isinstance(source, Run):
                return Measured(source, source.sample(progress))
            return Measured(
                source, Sample(source.names, source.statistics, source.settled_statistics, source.bin_width)
            )

        def done(measured: Measured) -> None:
            self._measured = measured
            self._refresh()

        seconds = (
            simulation_seconds(source.model, source.steps)
            if isinstance(source, Run)
            else reading_seconds(source)
        )
        self._gate.clear()
        self._results.withdraw(hide=False)
        self._measuring.start(work, done, seconds=seconds)
        self._prompt.show("")
        self._confirm.visible, self._waiting.visible = (
            False,
            seconds > 0.3 or not self._results.layout.visible,
        )

    def _ask(self, measured: Measured) -> None:
        choices, source = self.choices, measured.source
        settings = (source.model if isinstance(source, Run) else choices.assumed).settings()
        del settings["p"]
        settings |= {"w": None} if choices.unknown_w else {}
        drawn = np.random.default_rng(choices.draw).permutation(len(measured.sample.names))[: choices.s]
        settings |= {"method": choices.method, "level": choices.level}

        def price(progress: Progress) -> tuple[Question, float, Fit | None]:
            check_neurons(settings["n"])
            question = Question.ask(measured.sample[np.sort(drawn)], **settings)
            seconds = question.seconds_to_build()
            return question, seconds, None if seconds else _complete(question, progress)

        def proceed(priced: tuple[Question, float, Fit | None]) -> None:
            question, seconds, fit = priced
            show = partial(self._results.show, source=source, units=len(measured.sample.names))
            if fit:
                show(fit)
            else:
                self._results.withdraw(hide=True)
                self._gate.start(partial(_complete, question), show, seconds)

        self._measuring.drop()
        self._waiting.visible = False
        self._gate.start(price, proceed)


def _complete(question: Question, progress: Progress) -> Fit:
    fit = answer(question, progress)
    _ = fit.remarks, fit.findings  # Worked out here, off the event loop.
    return fit
