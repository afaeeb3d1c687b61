"""Data without an estimate beside the nearest model, for the dashboard, reports and notebooks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.lookalike import lookalike
from sbi_dash.model.run import Run
from sbi_dash.plots.contrast import CumulativeChart, RegularityChart
from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.plots.run_source import replayable_steps
from sbi_dash.plots.screen import Window
from sbi_dash.plots.style import BLUE, ORANGE
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.report.blocks import Picture
from sbi_dash.spikes.correlograms import intervals
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import TrainStatistics
from sbi_dash.spikes.wording import counted

SIDES = {"Data": ORANGE, "Nearest model": BLUE}
_UNITS = 20
_SPIKES_IN_VIEW = 60


@dataclass(frozen=True, eq=False)
class Contrast:
    """Each list has an entry for each of the `SIDES`."""

    fit: Fit
    model: TrainStatistics
    recordings: list[Recording]
    intervals_ms: list[Floats]

    @classmethod
    def of(cls, fit: Fit, source: Run | Recording, progress: Progress = ignore_progress) -> Contrast:
        """The units that the findings name come first among those shown."""
        named = [name for finding in fit.findings for name in finding.units]
        shown = list(dict.fromkeys([*named, *fit.question.data.names]))[:_UNITS]
        if isinstance(source, Run):
            steps = min(source.steps, replayable_steps(source, 0.1))
            data = source.record([int(name) for name in shown], 0, steps)
        else:
            data = source.select(shown)
        model = lookalike(fit, len(shown), progress)
        recordings = [data, model.recording]
        pooled = [1000 * np.concatenate([intervals(r, name) for name in r.names]) for r in recordings]
        return cls(fit, model.statistics, recordings, pooled)

    def rasters(self) -> list[tuple[RecordingSource, Window]]:
        """The same span for both sides, so that they can be compared by eye."""
        sources = [RecordingSource(recording) for recording in self.recordings]
        fastest = max(1e-9, *(float(side.mean()) for side in _rates(self.fit, self.model)))
        span = min(_SPIKES_IN_VIEW / fastest, *(s.whole.stop - s.whole.start for s in sources))
        return [(source, source.whole._replace(stop=source.whole.start + span)) for source in sources]


class ContrastCharts:
    def __init__(self) -> None:
        self.rates = CumulativeChart("Rate (Hz)", "Units at or below (%)")
        self.regularity = RegularityChart()
        self.intervals = CumulativeChart("Interval (ms)", "Intervals at or below (%)")

    def show_units(self, fit: Fit, model: TrainStatistics) -> list[Picture]:
        """The figures that need no spike times."""
        self.rates.show(*_rates(fit, model))
        self.regularity.show(fit, model)
        return [
            Picture(self.rates.figure, "Rates", "Against the model that comes nearest."),
            Picture(self.regularity.figure, "Regularity", "A Poisson train has a CV near 1."),
        ]

    def show(self, contrast: Contrast) -> list[Picture]:
        self.intervals.show(*contrast.intervals_ms)
        pooled = f"Pooled over {counted(len(contrast.recordings[0].names), 'unit')}."
        by_unit = self.show_units(contrast.fit, contrast.model)
        return [*by_unit, Picture(self.intervals.figure, "Intervals", pooled)]


def _rates(fit: Fit, model: TrainStatistics) -> list[Floats]:
    data = fit.question.data
    return [trains.rates / data.bin_width for trains in (data.settled_statistics, model)]
