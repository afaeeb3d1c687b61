"""What is shown when there is no estimate: why not, and the data beside the nearest model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.lookalike import Lookalike, lookalike
from sbi_dash.model.run import Run
from sbi_dash.plots.contrast import CumulativeChart, RegularityChart
from sbi_dash.plots.likelihood import CurveChart
from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.plots.run_source import replayable_steps
from sbi_dash.plots.style import BLUE, ORANGE
from sbi_dash.progress import Progress
from sbi_dash.spikes.correlograms import intervals
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.wording import counted
from sbi_dash.ui.inference import summary
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Card, figure_pane, html_pane, side_by_side, stack
from sbi_dash.ui.raster_view import RasterView
from sbi_dash.ui.visitor import Visitor

_UNITS = 20
_SPIKES_IN_VIEW = 60


@dataclass(frozen=True, eq=False)
class _Contrast:
    fit: Fit
    model: Lookalike
    recordings: tuple[Recording, Recording]
    intervals_ms: list[Floats]


class Disagreement:
    def __init__(self, visitor: Visitor) -> None:
        self._job = visitor.job("Simulating the nearest model")
        self._findings, self._advice, self._tests = html_pane(), html_pane(), html_pane()
        self._findings_card = Card("What disagrees", self._findings)
        self._rates = CumulativeChart("Rate (Hz)", "Units at or below (%)")
        self._intervals = CumulativeChart("Interval (ms)", "Intervals at or below (%)")
        self._regularity, self._curve = RegularityChart(), CurveChart(200)
        self._rasters = [
            RasterView(visitor, title, height=190, compact=True, colour=colour)
            for title, colour in (("Data", ORANGE), ("Nearest model", BLUE))
        ]
        self._interval_card = Card("Intervals", figure_pane(self._intervals.figure), lines=1)
        self._tests_card = Card("Model check", self._tests, caption=summary.TESTS_CAPTION)
        charts = side_by_side(
            Card("Rates", figure_pane(self._rates.figure), caption="Against the model that comes nearest."),
            Card(
                "Regularity", figure_pane(self._regularity.figure), caption="A Poisson train has a CV near 1."
            ),
            self._interval_card,
        )
        self._comparison = stack(
            charts, side_by_side(*(raster.card for raster in self._rasters)), visible=False
        )
        self._bar = JobBar(self._job)
        diagnostic = "It has a maximum whatever the data. That says nothing about p here."
        self.layout = stack(
            side_by_side(self._findings_card, Card("What to check", self._advice)),
            self._bar,
            self._comparison,
            side_by_side(
                self._tests_card,
                Card(
                    "Log-likelihood: a diagnostic, not an estimate",
                    figure_pane(self._curve.figure),
                    caption=diagnostic,
                ),
            ),
        )
        self._job.param.watch(lambda _: self._wait(), ["error", "cancelled"])

    def show(self, fit: Fit, source: Run | Recording, units: int) -> None:
        self._findings.object, self._advice.object = (
            summary.bullets(map(str, fit.findings)),
            summary.bullets(fit.advice),
        )
        self._findings_card.caption.show("{}: {}, {}.".format(*summary.observed(fit, units)))
        self._findings_card.layout.visible = bool(fit.findings)
        self._tests.object = summary.tests(fit)
        self._tests_card.layout.visible = not fit.off_table
        self._curve.show(fit.curve, trusted=False)
        self._job.start(partial(_contrast, fit, source), self._paint)

    def _wait(self) -> None:
        self._bar.visible, self._comparison.visible = True, False

    def _paint(self, contrast: _Contrast) -> None:
        data = contrast.fit.question.data
        rates = [
            trains.rates / data.bin_width for trains in (data.settled_statistics, contrast.model.statistics)
        ]
        self._rates.show(*rates)
        self._regularity.show(contrast.fit, contrast.model.statistics)
        self._intervals.show(*contrast.intervals_ms)
        self._interval_card.caption.show(f"Pooled over {counted(len(contrast.recordings[0].names), 'unit')}.")
        sources = [RecordingSource(recording) for recording in contrast.recordings]
        # The same span for both, so that they can be compared by eye.
        span = min(
            _SPIKES_IN_VIEW / max(1e-9, *(float(side.mean()) for side in rates)),
            *(s.whole.stop - s.whole.start for s in sources),
        )
        for raster, source in zip(self._rasters, sources, strict=True):
            raster.show(source, source.whole._replace(stop=source.whole.start + span))
        self._bar.visible, self._comparison.visible = False, True


def _contrast(fit: Fit, source: Run | Recording, progress: Progress) -> _Contrast:
    """The units that the findings name come first among those shown."""
    named = [name for finding in fit.findings for name in finding.units]
    shown = list(dict.fromkeys([*named, *fit.question.data.names]))[:_UNITS]
    if isinstance(source, Run):
        data = source.record(
            [int(name) for name in shown], 0, min(source.steps, replayable_steps(source, 0.1))
        )
    else:
        data = source.select(shown)
    model = lookalike(fit, len(shown), progress)
    pooled = [
        1000 * np.concatenate([intervals(r, name) for name in r.names]) for r in (data, model.recording)
    ]
    return _Contrast(fit, model, (data, model.recording), pooled)
