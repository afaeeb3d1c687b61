"""The paper's method with the user's own statistic of a spike train."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.infer import infer
from sbi_dash.inference.paper_method import PaperLikelihood, sampling_distributions
from sbi_dash.inference.tables.table import Table
from sbi_dash.model.raster import Raster
from sbi_dash.spikes.binning import bin_edges, bins_of
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import warm_up_steps

DENSITIES = ("gaussian", "histogram")
_LENGTH_TOLERANCE = 0.01
_NEURONS_AT_ONCE = 64
_NEURONS_FOR_EACH_UNIT = 50  # With fewer, the table's own noise would show in the interval.


@dataclass(frozen=True)
class Statistic:
    """`function(spikes, steps)` sees a train after the start-up: its sorted bins, from 0 to `steps` − 1."""

    name: str
    function: Callable[[NDArray[np.int64], int], float]

    def of_train(self, spikes: NDArray[Any], steps: int) -> float:
        skip = warm_up_steps(steps)
        value = self.function(spikes[np.searchsorted(spikes, skip) :].astype(np.int64) - skip, steps - skip)
        if np.ndim(value) or np.asarray(value).dtype.kind not in "iuf":
            raise InputError(f"The statistic {self.name} must return one number, or NaN, not {value!r:.60}.")
        return float(value) if np.isfinite(value) else np.nan

    def of_network(self, rasters: Sequence[Raster]) -> Floats:
        neurons, values = np.arange(rasters[0].n), list[float]()
        for first in neurons[::_NEURONS_AT_ONCE]:
            pieces = (raster.spike_steps(neurons[first : first + _NEURONS_AT_ONCE]) for raster in rasters)
            values += (
                self.of_train(np.concatenate(own), rasters[-1].stop) for own in zip(*pieces, strict=True)
            )
        return np.array(values)

    def of_recording(self, recording: Recording) -> Floats:
        first, width = bin_edges(recording.epochs, recording.bin_width)[0, 0], recording.bin_width
        trains = (np.unique(bins_of(recording.observed_times(unit), width)) for unit in recording.selected)
        return np.array([self.of_train(bins - first, recording.steps) for bins in trains])


@dataclass(frozen=True, eq=False, repr=False)
class StatisticTable:
    """A statistic's sampling distribution at each p of the paper's grid, for one model and one length."""

    statistic: Statistic
    table: Table

    @property
    def p(self) -> Floats:
        return self.table.p

    @property
    def mean(self) -> Floats:
        return self.table.figures[f"{self.statistic.name}_mean"][:, -1]

    @property
    def deviation(self) -> Floats:
        return np.sqrt(self.table.figures[f"{self.statistic.name}_variance"][:, -1])

    def infer(self, recording: Recording, *, density: str = "gaussian", level: float = 0.95) -> Fit:
        """As `sbi_dash.infer`, with the same model check, but with the likelihood of this statistic."""
        spec, name = self.table.spec, self.statistic.name
        if density not in DENSITIES:
            raise InputError(f"The density must be {' or '.join(DENSITIES)}, not {density!r}.")
        fit = infer(recording, level=level, **dict(spec.settings))
        # Nothing says how an arbitrary statistic changes with the length, or what it makes of a gap.
        if len(recording.epochs) > 1:
            raise InputError("Your own statistic needs a recording without gaps. Choose one with `between`.")
        if abs(recording.steps / spec.steps - 1) > _LENGTH_TOLERANCE:
            raise InputError(
                f"This table is for {spec.steps:,} steps, but the recording has {recording.steps:,}. "
                f"Tabulate with steps={recording.steps}, or cut the recording with `between`."
            )
        if (units := len(recording.names)) * _NEURONS_FOR_EACH_UNIT > spec.graphs * spec.n:
            raise InputError(
                f"This table is too noisy for {units:,} units. Select fewer, or tabulate with "
                f"graphs={-(-units * _NEURONS_FOR_EACH_UNIT // spec.n)}."
            )
        distributions = sampling_distributions(self.table, name, spec.steps)
        likelihood = PaperLikelihood(name, density, self.statistic.of_recording(recording), distributions)
        question = replace(fit.question, method=f"{name}-{density}")
        return replace(fit, question=question, likelihood=likelihood, curve=likelihood.curve(level))

    def __repr__(self) -> str:
        return f"<StatisticTable of {self.statistic.name}: {self.table.spec}>"
