"""What every step of the lesson has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import panel as pn
from latex2mathml.converter import convert

from sbi_dash.report.blocks import element
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Tiles, html_pane, stack
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.visitor import Visitor


class Words(NamedTuple):
    """`formulas` are LaTeX, and `key` explains their symbols. The rest is plain text too."""

    short_title: str
    title: str
    prose: str
    formulas: tuple[str, ...]
    key: str
    tasks: tuple[str, ...]

    def exposition(self) -> str:
        """MathML, which browsers typeset without a script."""
        formulas = "".join(convert(formula, display="block") for formula in self.formulas)
        box = f'<div class="formula">{formulas}{element("key", self.key)}</div>'
        return f'<div class="exposition">{element("prose", self.prose, "p")}{box}</div>'

    def assignment(self) -> str:
        tasks = "".join(element("", task, "li") for task in self.tasks)
        return f'{element("heading", "Try this", "h2")}<ol class="tasks">{tasks}</ol>'


class Step(Tab):
    """A tab within the tab. When one of its `settings` changes, `compute` gets their values in a thread,
    and `paint` gets the result.
    """

    words: ClassVar[Words]
    settings: ClassVar[tuple[str, ...]]
    compute: ClassVar[Callable[..., Any]]

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self.job, self.tiles = visitor.job("Simulating"), Tiles()
        self.tiles.__panel__().css_classes = ["lesson-readout"]

    def arrange(self, controls: Sequence[Any], *content: Any) -> None:
        """The last thing that a step's constructor does."""
        self.sidebar = [stack(html_pane(self.words.assignment()), *controls, gap=10)]
        results = stack(JobBar(self.job, css_classes=["lesson-job"]), *content, gap=10)
        self._layout = stack(html_pane(self.words.exposition()), results, gap=10)
        self.follow(self.refresh, self, *self.settings)

    def refresh(self) -> None:
        values = [getattr(self, name) for name in self.settings]
        self.job.start(lambda _: type(self).compute(*values), self.paint)

    def paint(self, result: Any) -> None:
        raise NotImplementedError

    def __panel__(self) -> pn.Column:
        return self._layout
