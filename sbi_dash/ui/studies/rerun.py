"""Runs studies again with the visitor's settings, after showing the cost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import panel as pn

from sbi_dash.errors import InputError
from sbi_dash.parallel import Workers
from sbi_dash.progress import Progress
from sbi_dash.spikes.wording import about
from sbi_dash.studies.run import Results, conduct, expected_seconds
from sbi_dash.studies.settings import Settings
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Notice, stack
from sbi_dash.ui.serving.limits import CAP_VARIABLE, check_neurons, max_batch_seconds
from sbi_dash.ui.visitor import Visitor

_CHOICES = {"Start": "Start the simulations", "Not now": "Keep the results that are shown"}


class Rerun:
    """`deliver(results, finished)` gets drafts along the way, and then the results."""

    def __init__(self, visitor: Visitor, deliver: Callable[[Results, bool], Any]) -> None:
        self._deliver = deliver
        self._offer: tuple[Sequence[str], Settings, float] | None = None
        self._costing, self.job = visitor.job("Estimating"), visitor.job("Running the study")
        self._cost, self._bar = Notice(), stack(JobBar(self.job), visible=False)
        self._choices = stack(
            Buttons("Cost", _CHOICES, self._choose, css_classes=["first-primary"]), visible=False
        )
        self.layout: pn.Column = stack(self._cost, self._choices, self._bar, gap=8, visible=False)
        self._costing.param.watch(lambda event: self._ask(event.new, "error") if event.new else None, "error")
        self.job.param.watch(self._arrange, ["running", "cancelled", "error"])
        self.asking = False

    def propose(self, names: Sequence[str], settings: Callable[[], Settings]) -> None:
        """`settings` is called at once, and may refuse."""
        self.withdraw()
        self.asking = True
        try:
            chosen = settings()
            check_neurons(chosen.model.n)
        except InputError as error:
            self._ask(str(error), "error")
        else:
            self._costing.start(
                lambda _: expected_seconds(names, chosen), partial(self._quote, names, chosen)
            )

    def withdraw(self) -> None:
        self._costing.drop()
        self._offer, self.asking = None, False
        self._ask("", "info")

    def _quote(self, names: Sequence[str], settings: Settings, seconds: float) -> None:
        what = "this study" if len(names) == 1 else f"all {len(names)} studies"
        size = f"{settings.graphs} graphs at each of {settings.points} values of p"
        text = f"With {settings}, and {size}, {what} will take {about(seconds)}."
        if seconds > max_batch_seconds():
            cure = f"Choose the quick size, lower T or n, use the command line, or raise {CAP_VARIABLE}."
            self._ask(f"{text} That is over the server’s limit. {cure}", "error")
        else:
            self._offer = (names, settings, seconds)
            self._ask(text, "info")

    def _ask(self, text: str, tone: Any) -> None:
        self._cost.show(text, tone)
        self._choices.visible = self._offer is not None
        self._arrange()

    def _choose(self, label: str) -> None:
        offer = self._offer
        self.withdraw()
        if offer and label == "Start":
            names, settings, seconds = offer

            def draft(results: Results) -> None:
                self.job.post(partial(self._deliver, results, False))

            def work(progress: Progress) -> Results:
                return conduct(names, settings, progress, Workers(processes=True), draft=draft)

            self.job.start(work, lambda results: self._deliver(results, True), seconds=seconds)

    def _arrange(self, *_: Any) -> None:
        self._bar.visible = bool(self.job.running or self.job.cancelled or self.job.error)
        self.layout.visible = self._bar.visible or self.asking
