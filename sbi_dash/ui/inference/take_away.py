"""The report and the code of the result on screen, and the record of what was tried before it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sbi_dash.inference.fit import Fit
from sbi_dash.model.run import Run
from sbi_dash.report.analysis import Analysis, Origin
from sbi_dash.report.attempts import Attempt
from sbi_dash.report.inference import inference_report
from sbi_dash.report.snippets import inference_code
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.downloads import Downloads, File
from sbi_dash.ui.lean import Row
from sbi_dash.ui.loading.dataset import Dataset
from sbi_dash.ui.loading.loader import loader_of
from sbi_dash.ui.parts import Notice
from sbi_dash.ui.serving.lanes import HEAVY_SECONDS
from sbi_dash.ui.show_code import ShowCode
from sbi_dash.ui.visitor import Visitor

_QUICK_SPIKES = 2e6
_REPORT = {"Download report": "One HTML file with the data’s summary, settings, verdict, plots and methods"}


class TakeAway:
    def __init__(self, visitor: Visitor) -> None:
        self._visitor, self._loader = visitor, loader_of(visitor)
        self._shown: tuple[Analysis, Dataset | None] | None = None
        self._tried: dict[Attempt, None] = {}  # A set that keeps its order.
        report, self.problem = Downloads(visitor, _REPORT, self._report), Notice()
        self.buttons = Row(
            report,
            ShowCode(visitor, self._code, css_classes=["roomy"]),
            margin=0,
            align="center",
            styles={"gap": "4px"},
        )
        self.problem.follow(report.job)
        self._loader.param.watch(self._start_afresh, "dataset")

    def offer(self, fit: Fit, source: Run | Recording) -> None:
        """Call this with each result that is shown."""
        # A result may arrive in a hidden tab after the data have changed.
        dataset = self._loader.dataset if source is self._visitor.recording else None
        origin = _origin(dataset, fit.question.data.bin_width) if dataset else None
        analysis = Analysis(fit, source, origin)
        self._shown = (analysis, dataset)
        self.buttons.visible = bool(origin) or isinstance(source, Run)
        if origin:
            self._tried[Attempt.of(analysis)] = None

    def _start_afresh(self, event: Any) -> None:
        """Another reading of the same files, such as another well, is one more try and no new upload."""
        old, new = event.old and event.old.draft, event.new.draft
        if not (old and (old.upload is new.upload if new.upload else old.spikes is new.spikes)):
            self._tried = {}

    def _code(self) -> str:
        assert self._shown
        return inference_code(_completed(*self._shown))

    def _report(self, _: str) -> File | None:
        if self._shown is None:
            return None
        analysis, dataset = self._shown
        tried = list(self._tried) if dataset else None
        slow = analysis.fit.question.data.statistics.counts.sum() > _QUICK_SPIKES
        return File(
            analysis.title,
            "-report.html",
            lambda file: file.write(inference_report(_completed(analysis, dataset), tried)),
            2 * HEAVY_SECONDS * slow,
        )


def _origin(dataset: Dataset, bin_width: float) -> Origin:
    draft = dataset.draft
    options = draft.answers | ({} if bin_width == dataset.recording.bin_width else {"bin_width": bin_width})
    return Origin(dataset.title, dataset.recording, draft.files, options, draft.example)


def _completed(analysis: Analysis, dataset: Dataset | None) -> Analysis:
    """The times of a 0/1 matrix move with the bin width. Too slow to work out for every result."""
    if not (dataset and analysis.origin and dataset.holds_bins):
        return analysis
    as_read = dataset.draft.recording(analysis.fit.question.data.bin_width)
    return replace(analysis, origin=replace(analysis.origin, as_read=as_read))
