"""The values of p, the statistics and the methods that the studies put to the test."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.inference.curve import Curve
from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.infer import by_default_method
from sbi_dash.inference.methods import DEFAULT
from sbi_dash.inference.own_statistic import DENSITIES, StatisticTable
from sbi_dash.inference.paper_method import PaperLikelihood, sampling_distributions
from sbi_dash.inference.question import Question
from sbi_dash.inference.reference import reference_at
from sbi_dash.inference.tables.catalogue import spec_for
from sbi_dash.inference.tables.paper_figures import STATISTICS, values_of
from sbi_dash.inference.tables.spec import TableSpec
from sbi_dash.inference.tables.store import get_table
from sbi_dash.progress import Progress
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import Sample
from sbi_dash.studies.settings import Settings

PAPER_BEST = "rate-gaussian"
_P_RANGE = (0.0065, 0.0925)  # Far enough inside the paper's grid that its edges rarely cut an interval.
_USUAL_RATE = 0.1


class Observed(NamedTuple):
    """Some neurons. `values` has shape (statistics, neurons)."""

    sample: Sample
    values: Floats

    def some(self, neurons: np.ndarray) -> Observed:
        return Observed(self.sample[neurons], self.values[:, neurons])


def table_specs(settings: Settings) -> tuple[TableSpec, TableSpec]:
    return spec_for("default", settings.model, _USUAL_RATE), spec_for("paper", settings.model, _USUAL_RATE)


@dataclass(frozen=True, eq=False)
class Bench:
    """Small enough to travel with every task: each machine finds the reference tables itself."""

    settings: Settings
    p: Floats
    own: StatisticTable | None

    @classmethod
    def prepare(cls, settings: Settings, own: StatisticTable | None, progress: Progress) -> Bench:
        default, paper = (get_table(spec, progress) for spec in table_specs(settings))
        usable = default.p
        low, high = max(_P_RANGE[0], 1.3 * usable[0]), min(_P_RANGE[1], usable[-1] / 1.1)
        if high < 1.3 * low:
            raise InputError(
                f"This model's rate follows p from {usable[0]:.2g} to {usable[-1]:.2g}, "
                "which hardly overlaps "
                "the paper's grid of 0.005 to 0.1. Choose n and w with a product nearer to 10."
            )
        # Five decimals, of which the last is never 0, so that no p lies on the paper's grid.
        p = (np.geomspace(low, high, settings.points) * 1e4 // 1 + 0.5) / 1e4
        # The default table describes networks that have started. The paper's starts from v0, as a study does.
        from_v0 = np.interp(p, paper.p, paper.figures["rate_mean"][:, -1])
        if (dead := from_v0 < np.interp(p, usable, default.figures["rate"][:, -1]) / 2).any():
            raise InputError(
                f"From v0 = {settings.model.v0:g}, networks die out at p = {p[dead][-1]:g}. Raise v0."
            )
        return cls(settings, p, own)

    @property
    def statistics(self) -> list[str]:
        return [*STATISTICS, *([self.own.statistic.name] if self.own else [])]

    @property
    def methods(self) -> list[str]:
        return [DEFAULT, *(f"{name}-{density}" for name in self.statistics for density in DENSITIES)]

    def observe(self, sample: Sample, own_values: Floats | None) -> Observed:
        values = [values_of(sample.statistics, name) for name in STATISTICS]
        return Observed(sample, np.array(values if own_values is None else [*values, own_values]))

    def observe_recording(self, recording: Recording) -> Observed:
        sample = Sample(
            recording.names, recording.statistics, recording.settled_statistics, recording.bin_width
        )
        return self.observe(sample, self.own.statistic.of_recording(recording) if self.own else None)


class Estimators:
    """Every method's answer, under the assumptions in the settings."""

    def __init__(self, bench: Bench, progress: Progress) -> None:
        self._bench = bench
        self._default, paper = (get_table(spec, progress) for spec in table_specs(bench.settings))
        tables = [paper] * len(STATISTICS) + ([bench.own.table] if bench.own else [])
        self._distributions = [
            sampling_distributions(table, name, bench.settings.steps)
            for table, name in zip(tables, bench.statistics, strict=True)
        ]

    def answer(self, observed: Observed) -> tuple[Fit, list[Curve]]:
        """The default method's fit, and a curve for each of `Bench.methods`, whatever the verdict."""
        question = Question(observed.sample, self._bench.settings.model, True, DEFAULT, 0.95)
        fit = by_default_method(question, reference_at(self._default, question.steps))
        parts = zip(self._bench.statistics, observed.values, self._distributions, strict=True)
        curves = [
            PaperLikelihood(name, density, values, distributions).curve(0.95)
            for name, values, distributions in parts
            for density in DENSITIES
        ]
        return fit, [fit.curve, *curves]
