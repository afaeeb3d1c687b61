"""The lesson: one step at a time, each built when it is first shown."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any

import panel as pn
import param

from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.learn.breaking import Breaking
from sbi_dash.ui.learn.coverage import Coverage
from sbi_dash.ui.learn.four_neurons import FourNeurons
from sbi_dash.ui.learn.hidden_neurons import HiddenNeurons
from sbi_dash.ui.learn.pager import Pager
from sbi_dash.ui.learn.puzzle import Puzzle
from sbi_dash.ui.learn.race import Race
from sbi_dash.ui.learn.sampling import Sampling
from sbi_dash.ui.learn.sharpening import Sharpening
from sbi_dash.ui.learn.step import Step
from sbi_dash.ui.parts import heading, stack
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.visitor import Visitor

STEPS: tuple[type[Step], ...] = (
    FourNeurons,
    HiddenNeurons,
    Sampling,
    Sharpening,
    Puzzle,
    Coverage,
    Race,
    Breaking,
)
_HELP = {f"{number}. {step.words.short_title}": step.words.title for number, step in enumerate(STEPS, 1)}
_LABELS = list(_HELP)


class LearnTab(Tab):
    step = param.Integer(1, bounds=(1, len(STEPS)))

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor, shows_network=False, needs_run=False)
        self.built: dict[int, Step] = {}
        self._content, self._controls = stack(gap=0), stack(gap=0)
        self._pager = Pager(list(_HELP.values()), self._move)
        self._list = Buttons(
            "Steps of the lesson",
            _HELP,
            lambda label: self.param.update(step=_LABELS.index(label) + 1),
            css_classes=["lesson-steps"],
            sizing_mode="stretch_width",
        )
        self.sidebar = [stack(heading("Lesson"), self._list, gap=4), self._controls]
        visitor.link.bind("step", self, "step")
        self.param.watch(self._show, ["step", "active"])
        self._show()

    def __panel__(self) -> pn.Column:
        return stack(self._pager, self._content, gap=10)

    def _move(self, by: int) -> None:
        self.step = min(max(self.step + by, 1), len(STEPS))

    def _show(self, *_: Any) -> None:
        """Only one step is on the page, because Bokeh walks all of a page whenever a part is added."""
        if self.step not in self.built:
            self.built[self.step] = STEPS[self.step - 1](self.visitor)
        shown, document = self.built[self.step], pn.state.curdoc
        with pn.io.hold(), document.models.freeze() if document else nullcontext():
            for step in self.built.values():
                step.active = self.active and step is shown
            self._list.active = _LABELS[self.step - 1]
            self._pager.param.update(step=self.step, active=self.active)
            if self._controls.objects != shown.sidebar:
                self._content[:], self._controls[:] = [shown.__panel__()], shown.sidebar
