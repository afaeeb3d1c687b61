"""Which networks a set of probes needs, and how long they will take."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.inference.reconstruction.cost import reconstruction_seconds
from sbi_dash.model.cost import measuring_seconds
from sbi_dash.parallel import cores
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.trial import TRUTHS, Probe, Task

_START_SECONDS = 4
_TYPICAL_RATE, _SECONDS_A_SPIKE = 0.17, 3e-8
_MOST_RECORDED_BINS = 10**8  # Then a worker needs up to 2 GB for the spike times.


def sparse_nodes(settings: Settings) -> list[int]:
    """Every other p, ending with the highest."""
    return list(range(settings.points))[::-2][::-1]


def nodes_of(probe: Probe, settings: Settings) -> list[int]:
    return sparse_nodes(settings) if probe.sparse else list(range(settings.points))


def graphs_of(probe: Probe, settings: Settings) -> int:
    return max(3, settings.graphs // 5) if probe.sparse else settings.graphs


def tasks_for(probes: Iterable[Probe], settings: Settings) -> list[Task]:
    """Each network once, a round of graphs at a time, so that early results already span every p."""
    wanted: dict[tuple[str, int, int], list[Probe]] = {}
    for probe in dict.fromkeys(probes):
        if probe.trains and settings.s * settings.steps > _MOST_RECORDED_BINS:
            raise InputError(
                "The reconstruction and wrong-models studies take s × T up to 10⁸. Lower s or T."
            )
        for graph in range(graphs_of(probe, settings)):
            for node in nodes_of(probe, settings):
                wanted.setdefault((probe.truth, node, graph), []).append(probe)
    tasks = [Task(*network, tuple(own)) for network, own in wanted.items()]
    return sorted(
        tasks, key=lambda task: (task.graph, -task.node)
    )  # A low p is quick, so workers end together.


def seconds_for(tasks: Iterable[Task], settings: Settings) -> float:
    """A rough estimate for this machine's cores, without the reference tables."""
    typical = settings.model.replace(p=0.035)
    each = {name: measuring_seconds(truth(typical), settings.steps) for name, truth in TRUTHS.items()}
    rates = np.full(settings.s, _TYPICAL_RATE)
    a_set = _SECONDS_A_SPIKE * rates.sum() * settings.steps + reconstruction_seconds(rates, settings.steps)
    work = sum(
        each[task.truth] + sum(probe.seconds + a_set * probe.trains for probe in task.probes)
        for task in tasks
    )
    return _START_SECONDS + work / cores()
