"""The paper's method with the user's own statistic of a spike train."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.infer import infer
from sbi_dash.inference.paper_method import PaperLikelihood, sampling_distributions
from sbi_dash.inference.tables.build import over_grid
from sbi_dash.inference.tables.grid import HIGHEST_RATE
from sbi_dash.inference.tables.paper_figures import STATISTICS, statistic_figures
from sbi_dash.inference.tables.spec import PAPER_GRID, TableSpec, settings_of, table_network
from sbi_dash.inference.tables.table import Table
from sbi_dash.model.parameters import Model
from sbi_dash.model.raster import Raster
from sbi_dash.parallel import Workers
from sbi_dash.parallel.archives import Arrays
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import bin_edges, bins_of
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import warm_up_steps

DENSITIES = ("gaussian", "histogram")
_LENGTH_TOLERANCE = 0.01
_MOST_NEURON_STEPS = 4 * 10**9  # A worker holds one network's spikes, at a bit each.
_NEURONS_AT_ONCE = 64
_NEURONS_FOR_EACH_UNIT = 50  # With fewer, the table's own noise would show in the interval.
_FLAWS = {
    "coarse": "has one value, or none, for most neurons. Use a statistic that varies smoothly",
    "wild": "has outliers that swamp its spread. Take its logarithm, or bound it",
}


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


def tabulate(
    function: Callable[[NDArray[np.int64], int], float],
    model: Model | None = None,
    *,
    steps: int,
    name: str | None = None,
    graphs: int = 3,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
) -> StatisticTable:
    """Simulate the sampling distribution of your own statistic on the paper's grid of p.

    Parameters
    ----------
    function
        Takes the sorted bins in which a unit fired, and the number of bins. Returns one number, or NaN
        where there is none, as for a silent unit.
    model
        The paper's by default. Its p is not used.
    steps
        The length of the recordings that the table is to serve.
    graphs
        Networks for each p.
    """
    spec = TableSpec("paper", settings_of(model or Model()), graphs, steps, seed)
    statistic = Statistic(name or getattr(function, "__name__", "own").strip("<>"), function)
    if not re.fullmatch(r"\w[\w .-]{0,59}", statistic.name):
        raise InputError("A statistic's `name` is up to 60 letters, digits, spaces, dots and hyphens.")
    if statistic.name in STATISTICS:
        raise InputError(f"The name {statistic.name} is taken by the paper's statistic. Give another `name`.")
    if spec.n * steps > _MOST_NEURON_STEPS:
        raise InputError(f"With your own statistic, n × steps may be at most {_MOST_NEURON_STEPS:.0e}.")
    # What the function gives on two whole networks tells an edited one from that of an interrupted build.
    ends = [_simulate(spec, statistic, (0, p), 0)[0] for p in PAPER_GRID[[0, -1]]]
    job = f"{spec.key} {statistic.name} {hashlib.sha256(np.array(ends).tobytes()).hexdigest()}"
    build_node = partial(_build_node, spec, statistic)
    figures = over_grid(job, build_node, PAPER_GRID, progress, Workers(workers, scheduler, processes=True))
    for flaw, text in _FLAWS.items():
        if (found := figures.pop(flaw)).any():
            raise InputError(f"At p = {PAPER_GRID[found][0]:g}, {statistic.name} {text}.")
    usual = figures[f"{statistic.name}_defined"] > graphs * spec.n / 2
    mean, variance = (figures[f"{statistic.name}_{moment}"][usual] for moment in ("mean", "variance"))
    if not (usual.any() and np.ptp(mean) > np.median(variance) ** 0.5):
        raise InputError(
            f"{statistic.name} changes less over all p than between neurons, so it cannot tell p."
        )
    at_any_length = {key: np.repeat(value[:, None], len(spec.lengths), 1) for key, value in figures.items()}
    return StatisticTable(statistic, Table(spec, PAPER_GRID, at_any_length))


def _build_node(spec: TableSpec, statistic: Statistic, node: tuple[int, float], progress: Progress) -> Arrays:
    values, rates = [], []
    for graph in range(spec.graphs):
        own, rate = _simulate(spec, statistic, node, graph)
        values.append(own)
        rates.append(rate)
        progress((graph + 1) / spec.graphs)
    commonest = np.unique(values, return_counts=True)[1].max() / np.size(values)
    # In a dead or locked network any statistic is constant.
    lively = min(rates) * spec.steps > 20 and max(rates) < HIGHEST_RATE
    known = np.array(values)[np.isfinite(values)]
    # The quartiles of a Gaussian are 1.35 standard deviations apart.
    wild = len(known) and np.ptp(np.quantile(known, [0.25, 0.75])) < known.std() / 2
    flaws = {"coarse": lively and commonest > 0.5, "wild": bool(lively and wild)}
    return statistic_figures(statistic.name, values) | flaws


def _simulate(
    spec: TableSpec, statistic: Statistic, node: tuple[int, float], graph: int
) -> tuple[Floats, float]:
    """Every neuron's statistic, and the median neuron's rate."""
    rasters = list(table_network(spec, *node, graph).run_to(spec.steps))
    counts = np.sum([raster.counts for raster in rasters], axis=0)
    return statistic.of_network(rasters), float(np.median(counts)) / spec.steps
