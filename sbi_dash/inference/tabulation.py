"""`tabulate`: simulate the sampling distribution of the user's own statistic."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.inference.features import Floats
from sbi_dash.inference.own_statistic import Statistic, StatisticTable
from sbi_dash.inference.tables.build import over_grid
from sbi_dash.inference.tables.grid import HIGHEST_RATE
from sbi_dash.inference.tables.paper_figures import STATISTICS, statistic_figures
from sbi_dash.inference.tables.spec import PAPER_GRID, TableSpec, settings_of, table_network
from sbi_dash.inference.tables.table import Table
from sbi_dash.model.parameters import Model
from sbi_dash.parallel import Workers
from sbi_dash.parallel.archives import Arrays
from sbi_dash.progress import Progress, ignore_progress

_MOST_NEURON_STEPS = 4 * 10**9  # A worker holds one network's spikes, at a bit each.
_FLAWS = {
    "coarse": "has one value, or none, for most neurons. Use a statistic that varies smoothly",
    "wild": "has outliers that swamp its spread. Take its logarithm, or bound it",
}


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
    if spec.n * spec.steps > _MOST_NEURON_STEPS:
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
