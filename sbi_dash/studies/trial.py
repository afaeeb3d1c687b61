"""One simulated network, and the measurements that studies take of it."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sbi_dash.inference.features import Floats
from sbi_dash.model.graph import Graph
from sbi_dash.model.measure import sample_of
from sbi_dash.model.network import Network, draw_graph
from sbi_dash.model.parameters import Model
from sbi_dash.model.raster import Raster
from sbi_dash.model.trains import Trains
from sbi_dash.parallel.archives import Arrays
from sbi_dash.progress import Progress
from sbi_dash.spikes.recording import Recording
from sbi_dash.studies.bench import Bench, Estimators, Observed

RIGHT = "right model"
TRUTHS: dict[str, Callable[[Model], Model]] = {
    RIGHT: lambda model: model,
    "no reciprocal connections": lambda model: model.replace(reciprocal=False),
    # These two keep n·p·w, and so the rate: the hardest case for the check.
    "n halved": lambda model: model.replace(n=model.n // 2, p=2 * model.p),
    "w doubled": lambda model: model.replace(w=2 * model.w, p=model.p / 2),
    "potential decays 2% a step": lambda model: model.replace(decay=0.98 * model.decay),
    "baseline rate of 2 Hz": lambda model: model.replace(baseline=min(model.baseline + 0.002, 1)),
}
"""From the model that the inference assumes to the one that is simulated."""

_SEED_TAG = 0x57D1E5  # No table's and no plain seed draws the same graphs.


class Probe(NamedTuple):
    """A measurement of each network of one truth. Probes that ask for the same networks share them.

    Attributes
    ----------
    trains
        How many neurons' spike times it needs, in multiples of s.
    sparse
        It makes do with every other p and a fifth of the graphs.
    seconds
        About what it costs, apart from the spike times.
    """

    take: Callable[[Trial, np.random.Generator], Floats]
    truth: str = RIGHT
    trains: int = 0
    sparse: bool = False
    seconds: float = 0.05

    @property
    def name(self) -> str:
        return self.take.__name__


class Task(NamedTuple):
    truth: str
    node: int
    graph: int
    probes: tuple[Probe, ...]


@dataclass(frozen=True, eq=False)
class Trial:
    """`recording` holds the network's first neurons, which are as random as any."""

    bench: Bench
    estimators: Estimators
    model: Model
    graph: Graph
    everyone: Observed
    recording: Recording

    def samples(self, s: int, most: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """Up to `most` disjoint sets of s neurons, one in each row."""
        count = min(most, self.model.n // s)
        return rng.permutation(self.model.n)[: count * s].reshape(count, s)


def run_trial(bench: Bench, task: Task, progress: Progress) -> Arrays:
    """A probe's result does not depend on which others are taken beside it."""
    settings = bench.settings
    model = TRUTHS[task.truth](settings.model.replace(p=bench.p[task.node]))
    seed = (settings.seed, task.node, task.graph, _number(task.truth), _SEED_TAG)
    graph = draw_graph(model, seed)
    recorded = min(model.n, settings.s * max(probe.trains for probe in task.probes))
    trains = Trains(np.arange(recorded), 0, settings.steps)
    rasters: list[Raster] = []

    def watch(raster: Raster) -> None:
        trains.add(raster)
        if bench.own:
            rasters.append(raster.copy())

    sample = sample_of(Network(model, graph, seed), settings.steps, progress, watch)
    everyone = bench.observe(sample, bench.own.statistic.of_network(rasters) if bench.own else None)
    recording = trains.recording()
    trial = Trial(bench, Estimators(bench, progress), model, graph, everyone, recording)
    results: dict[str, Any] = {}
    for probe in task.probes:
        results[probe.name] = probe.take(trial, np.random.default_rng((*seed, _number(probe.name))))
    return results


def _number(name: str) -> int:
    return zlib.crc32(name.encode())
