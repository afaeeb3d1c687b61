"""Run studies on shared simulations."""

from __future__ import annotations

import hashlib
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sbi_dash.errors import InputError
from sbi_dash.inference.own_statistic import StatisticTable
from sbi_dash.inference.question import seconds_to_build
from sbi_dash.model.parameters import Model
from sbi_dash.parallel import Workers
from sbi_dash.parallel.archives import Arrays
from sbi_dash.parallel.checkpoints import run_resumable
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.studies.bench import Bench, table_specs
from sbi_dash.studies.catalogue import STUDIES
from sbi_dash.studies.monte_carlo import COLUMNS
from sbi_dash.studies.result import StudyResult
from sbi_dash.studies.schedule import graphs_of, nodes_of, seconds_for, tasks_for
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import Study
from sbi_dash.studies.trial import Probe, Task, run_trial

Results = dict[str, StudyResult]
_FEWEST_GRAPHS = 2
_DRAFT_SHARE = 0.15  # Of the time that may go into drafts.


def run_studies(
    *names: str,
    model: Model | None = None,
    statistic: StatisticTable | None = None,
    quick: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
    **settings: int,
) -> Results:
    """Run the named studies, or all of them, and give each one's result under its name.

    Parameters
    ----------
    model
        The paper's by default. Its p is not used.
    statistic
        A table from `tabulate`, to study beside the paper's statistics. It fixes the model and the steps.
    quick
        Fewer networks, and so wider error bars.
    **settings
        `steps`, `s`, `seed`, `points` (values of p) and `graphs` (networks for each).
    """
    if statistic:
        spec = statistic.table.spec
        if model or settings.setdefault("steps", spec.steps) != spec.steps:
            raise InputError("A statistic's table fixes the model and the steps, so leave them out.")
        model = spec.model()
    chosen = Settings.sized(quick, model=model or Model(), **settings)
    pool = Workers(workers, scheduler, processes=True)
    return conduct(names or list(STUDIES), chosen, progress, pool, statistic)


def expected_seconds(names: Sequence[str], settings: Settings) -> float:
    return seconds_to_build(table_specs(settings)) + seconds_for(_tasks(_studies(names), settings), settings)


def conduct(
    names: Sequence[str],
    settings: Settings,
    progress: Progress,
    workers: Workers,
    own: StatisticTable | None = None,
    draft: Callable[[Results], Any] | None = None,
) -> Results:
    """`draft` is given the results so far, every now and then."""
    studies = _studies(names)
    tasks, bench = _tasks(studies, settings), Bench.prepare(settings, own, lambda _: progress(0))
    found: dict[tuple[str, int, int], Arrays] = {}
    drafted, next_draft = 0, 0.0

    def arrived(index: int, arrays: Arrays) -> None:
        found[tasks[index][:3]] = arrays

    def report(fraction: float) -> None:
        nonlocal drafted, next_draft
        progress(fraction)
        rounds = next((task.graph for task in tasks if task[:3] not in found), 0) if draft else 0
        if draft and rounds >= max(_FEWEST_GRAPHS, drafted + 1) and (start := time.monotonic()) > next_draft:
            draft({study.name: _summarise(study, bench, found, rounds) for study in studies})
            drafted, next_draft = rounds, start + (time.monotonic() - start) / _DRAFT_SHARE

    networks = [task[:3] for task in tasks]
    job = f"{[study.name for study in studies]} {settings.to_json()} {_fingerprint(own)} {networks}"
    run_resumable(job, partial(run_trial, bench), tasks, report, workers, arrived)
    return {study.name: _summarise(study, bench, found, settings.graphs) for study in studies}


def _studies(names: Sequence[str]) -> list[Study]:
    if unknown := [name for name in names if name not in STUDIES]:
        raise InputError(f"There is no study {unknown[0]!r}. Choose from {', '.join(STUDIES)}.")
    return [study for name, study in STUDIES.items() if name in names]


def _tasks(studies: Sequence[Study], settings: Settings) -> list[Task]:
    return tasks_for((probe for study in studies for probe in study.probes), settings)


def _fingerprint(own: StatisticTable | None) -> str:
    if own is None:
        return ""
    return own.statistic.name + hashlib.sha256(np.array([own.mean, own.deviation]).tobytes()).hexdigest()


def _summarise(
    study: Study, bench: Bench, found: dict[tuple[str, int, int], Arrays], rounds: int
) -> StudyResult:
    settings = bench.settings

    def gathered(probe: Probe) -> Iterator[list[Any]]:
        for graph in range(min(rounds, graphs_of(probe, settings))):
            yield [found[probe.truth, node, graph][probe.name] for node in nodes_of(probe, settings)]

    arrays = [np.array(list(gathered(probe))) for probe in study.probes]
    # In a network that has died out, statistics are undefined. NaN says so in the table.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        table = pd.concat(study.tabulate(bench, *arrays), ignore_index=True).reindex(columns=COLUMNS)
    networks = sum(task.graph < rounds for task in _tasks([study], settings))
    return StudyResult(study.name, settings, table, networks)
