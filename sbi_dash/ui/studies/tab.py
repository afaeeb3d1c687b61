"""The paper's studies: shipped results, and the visitor's own."""

from __future__ import annotations

from functools import partial
from typing import Any

import panel as pn
import param

from sbi_dash.report.snippets import study_code
from sbi_dash.report.studies import studies_page
from sbi_dash.studies.catalogue import STUDIES
from sbi_dash.studies.result import StudyResult, shipped_result
from sbi_dash.studies.run import Results
from sbi_dash.studies.settings import BOUNDS, Settings
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.downloads import Downloads, File
from sbi_dash.ui.lean import Row
from sbi_dash.ui.parts import Caption, Card, Notice, heading, stack
from sbi_dash.ui.show_code import ShowCode
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.studies.rerun import Rerun
from sbi_dash.ui.studies.view import StudyView
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.visitor import Visitor

_NAMES = {study.title: name for name, study in STUDIES.items()}
_RUN = {
    "Run again": "This study, with the settings on the left. You see the cost first",
    "Run all": "Every study, on shared simulations. You see the cost first",
}
_SIZES = {
    "Quick": "Few networks, and so wide error bars",
    "Full": "As many networks as in the shipped results",
}
_SOURCES = {
    "Shipped": "The full-size results at the paper’s settings",
    "Yours": "Your latest run of this study",
}
_FILES = {
    "Download numbers": "This study’s table, as CSV",
    "Download report": "All studies as shown, in one HTML file",
}


class StudiesTab(Tab):
    study: Any = param.Selector(objects=list(STUDIES))
    size: Any = param.Selector(objects=list(_SIZES))
    source: Any = param.Selector(objects=list(_SOURCES))
    s = param.Integer(
        Settings.s,
        bounds=BOUNDS["s"],
        label="Observed neurons s",
        doc="The size of each recording, wherever a study does not vary it.",
    )

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor, needs_run=False)
        self._finished: Results = {}
        self._drafts: Results = {}
        self._shown: StudyResult | None = None
        self._views: dict[str, StudyView] = {}
        self._loading, self._rerun = visitor.job("Loading"), Rerun(visitor, self._receive)
        helps = {study.title: study.about for study in STUDIES.values()}
        self._studies = Buttons("Studies", helps, self._choose, css_classes=["wrapping"])
        self._sizes = Buttons(
            "Size", _SIZES, partial(setattr, self, "size"), look="grid", sizing_mode="stretch_width"
        )
        self._sources = Buttons("Results", _SOURCES, partial(setattr, self, "source"), css_classes=["roomy"])
        self._error, downloads = Notice(), Downloads(visitor, _FILES, self._file)
        self._error.follow(self._loading, downloads.job)
        run = Buttons("Run", _RUN, self._propose, css_classes=["first-primary"], align="center")
        code = ShowCode(
            visitor, lambda: study_code(self._shown or shipped_result(self.study)), css_classes=["roomy"]
        )
        actions = Row(
            run, self._sources, downloads, code, margin=0, styles={"gap": "8px", "flex-wrap": "wrap"}
        )
        self._head = Card("", actions, self._rerun.layout)
        self._head.layout.styles = {"gap": "8px", "padding-bottom": "12px"}
        self._content = stack(gap=0)
        self._layout = stack(self._studies, self._head, self._error, self._content)
        note = Caption(text="A study chooses its own values of p, and takes the other settings from below.")
        self.sidebar = [heading("To run a study again"), self._sizes, Slider(self.param.s, BOUNDS["s"]), note]

        for key, name in (("study", "study"), ("study_size", "size"), ("study_s", "s")):
            visitor.link.bind(key, self, name)
        self._asked = ""
        self.follow(self._refresh, self, "study", "source")
        self.follow(self._requote, self, "size", "s")
        self.follow(self._requote, visitor, "model", "steps", "seed")
        self._rerun.job.param.watch(self._started_or_stopped, "running")

    def __panel__(self) -> pn.Column:
        return self._layout

    def _choose(self, title: str) -> None:
        self._rerun.withdraw()
        self.study = _NAMES[title]

    def _propose(self, label: str) -> None:
        self._asked, visitor = label, self.visitor
        chosen = {"model": visitor.model, "steps": visitor.steps, "seed": visitor.seed, "s": self.s}
        names = list(STUDIES) if label == "Run all" else [self.study]
        self._rerun.propose(names, partial(Settings.sized, self.size == "Quick", **chosen))

    def _requote(self) -> None:
        self._sizes.active = self.size
        if self._rerun.asking:
            self._propose(self._asked)

    def _started_or_stopped(self, event: Any) -> None:
        if event.new:
            self._drafts = {}
        self._refresh()

    def _receive(self, results: Results, finished: bool) -> None:
        first = not self._drafts
        self._drafts = {} if finished else results
        self._finished |= results if finished else {}
        if first:
            self.source = "Yours"
        self._refresh()

    @property
    def _own(self) -> Results:
        """A run that was stopped does not replace one that was finished."""
        return self._finished | self._drafts if self._rerun.job.running else self._drafts | self._finished

    def _refresh(self) -> None:
        name = self.study
        self._studies.active = STUDIES[name].title
        if self.source == "Yours" and name in self._own:
            self._loading.drop()
            self._paint(self._own[name])
        else:
            self._loading.start(lambda _: shipped_result(name), self._paint)

    def _paint(self, result: StudyResult) -> None:
        self._shown, own = result, result is self._own.get(result.name)
        lead = "Your run" if own else "Shipped results"
        if result is self._drafts.get(result.name):
            lead += ", filling in" if self._rerun.job.running else ", stopped early"
        self._head.caption.show(f"{result.study.about} {lead}: {result.provenance}", title=result.study.title)
        self._sources.param.update(active="Yours" if own else "Shipped", visible=result.name in self._own)
        if result.name not in self._views:
            self._views[result.name] = StudyView(result)
            self._content.append(self._views[result.name].layout)
        self._views[result.name].show(result)
        for name, view in self._views.items():
            view.layout.visible = name == result.name

    def _file(self, label: str) -> File:
        own, chosen = self._own if self.source == "Yours" else {}, self.study

        def shown(name: str) -> StudyResult:
            return own.get(name) or shipped_result(name)

        if label == "Download numbers":
            return File(chosen, ".csv", lambda file: file.write(shown(chosen).to_csv().encode()))
        return File(
            "studies", ".html", lambda file: file.write(studies_page([*map(shown, STUDIES)]).encode()), 3
        )
