"""What is shown when there is no estimate: why not, and the data beside the nearest model."""

from __future__ import annotations

from functools import partial

from sbi_dash.inference.fit import Fit
from sbi_dash.inference.lookalike import lookalike_seconds
from sbi_dash.model.run import Run
from sbi_dash.plots.likelihood import CurveChart
from sbi_dash.report import summary
from sbi_dash.report.blocks import Bullets
from sbi_dash.report.contrast_charts import SIDES, Contrast, ContrastCharts
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Card, figure_pane, html_pane, side_by_side, stack
from sbi_dash.ui.raster_view import RasterView
from sbi_dash.ui.serving.limits import reading_seconds
from sbi_dash.ui.visitor import Visitor


class Disagreement:
    def __init__(self, visitor: Visitor) -> None:
        self._job = visitor.job("Simulating the nearest model")
        self._findings, self._advice, self._tests = html_pane(), html_pane(), html_pane()
        self._findings_card = Card("What disagrees", self._findings)
        self._tests_card = Card("Model check", self._tests, caption=summary.TESTS_CAPTION)
        self._charts, self._curve = ContrastCharts(), CurveChart(200)
        # Their titles and captions come with the pictures.
        self._cards = [
            Card("", figure_pane(chart.figure), lines=1)
            for chart in (self._charts.rates, self._charts.regularity, self._charts.intervals)
        ]
        self._rasters = [
            RasterView(visitor, title, height=190, compact=True, colour=colour)
            for title, colour in SIDES.items()
        ]
        self._comparison = stack(
            side_by_side(*self._cards),
            side_by_side(*(raster.card for raster in self._rasters)),
            visible=False,
        )
        self._bar = JobBar(self._job)
        diagnostic = Card(
            "Log-likelihood: a diagnostic, not an estimate",
            figure_pane(self._curve.figure),
            caption="It has a maximum whatever the data. That says nothing about p here.",
        )
        self.layout = stack(
            side_by_side(self._findings_card, Card("What to check", self._advice)),
            self._bar,
            self._comparison,
            side_by_side(self._tests_card, diagnostic),
        )
        self._job.param.watch(lambda _: self._wait(), ["error", "cancelled"])

    def show(self, fit: Fit, source: Run | Recording, units: int) -> None:
        self._findings.object, self._advice.object = Bullets(fit.findings).html(), Bullets(fit.advice).html()
        self._findings_card.caption.show("{}: {}, {}.".format(*summary.observed(fit, units)))
        self._findings_card.layout.visible = bool(fit.findings)
        self._tests.object = summary.tests(fit).html()
        self._tests_card.layout.visible = not fit.off_table
        self._curve.show(fit.curve, trusted=False)
        self._comparison.css_classes = ["outdated"]
        seconds = lookalike_seconds(fit) + (0 if isinstance(source, Run) else reading_seconds(source))
        self._job.start(partial(Contrast.of, fit, source), self._paint, seconds=seconds)

    def stop(self) -> None:
        self._job.drop()

    def _wait(self) -> None:
        self._bar.visible, self._comparison.visible = True, False

    def _paint(self, contrast: Contrast) -> None:
        for card, picture in zip(self._cards, self._charts.show(contrast), strict=True):
            card.caption.show(picture.caption, title=picture.title)
        for raster, view in zip(self._rasters, contrast.rasters(), strict=True):
            raster.show(*view)
        self._bar.visible = False
        self._comparison.param.update(visible=True, css_classes=[])
