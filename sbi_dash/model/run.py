"""`simulate`, and the run that it returns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

import sbi_dash
from sbi_dash.cached import cached_property
from sbi_dash.errors import whole_number
from sbi_dash.model.graph import Graph
from sbi_dash.model.measure import sample_of
from sbi_dash.model.network import RECORDED, Network, draw_graph, stream
from sbi_dash.model.parameters import Model
from sbi_dash.model.raster import Raster
from sbi_dash.model.trains import Trains
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import Sample

MAX_STEPS = 10**9
SATURATED_RATE = 0.48


def simulate(
    model: Model,
    *,
    steps: int = 1_000_000,
    seed: int | None = None,
    record: int | None = None,
    graph: Any = None,
    progress: Progress = ignore_progress,
) -> Run:
    """Draw a graph and run the network on it.

    Parameters
    ----------
    steps
        The paper's T. A step stands for 1 ms.
    seed
        Fixes the graph, the spikes and the recorded neurons. A shorter run is the start of a longer one.
    record
        How many neurons, drawn at random, have their spikes kept: 20 by default, or all if there are fewer.
    graph
        A 0/1 matrix to use instead of a random graph; `graph[j, i]` is j → i.
    progress
        Called with the fraction done. An exception that it raises stops the run.
    """
    model = model.replace()  # The caller may go on to change theirs.
    seed = (
        int(np.random.default_rng().integers(2**32))
        if seed is None
        else whole_number("seed", seed, 0, 2**128)
    )
    steps = whole_number("steps", steps, 1, MAX_STEPS)
    record = min(20, model.n) if record is None else whole_number("record", record, 0, model.n)
    network = Network(model, draw_graph(model, seed, matrix=graph, progress=lambda _: progress(0)), seed)
    recorded = np.sort(np.random.default_rng(stream(seed, RECORDED)).permutation(model.n)[:record])

    # A bounded number of counts and saved states, so that memory does not grow with the length of the run.
    least = -(-steps // int(np.clip(2e6 / model.n, 16, 256)))
    marks = np.r_[0 : steps : max(least, network.chunk_steps // 16), steps]
    counts = np.zeros((len(marks) - 1, model.n), np.int32)
    checkpoints, trains, buffer = [], Trains(recorded, 0, steps), network.new_buffer(steps)
    while network.step < steps:
        checkpoints.append(network.copy())
        stop = min(network.step + max(least, network.chunk_steps), steps)
        for raster in network.run_to(stop, buffer=buffer):
            raster.add_counts(marks, counts)
            if record:
                trains.add(raster)
            progress(raster.stop / steps)
    return Run(model, seed, network.graph, trains.recording(), marks, counts, (*checkpoints, network))


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A finished simulation. Any part of it is replayed on demand, from states saved along the way.

    Attributes
    ----------
    recording
        The recorded neurons, named by their index. Step t, counted from 0, is at t milliseconds.
    marks
        Steps from 0 to `steps`, which cut the run into at most 256 stretches.
    counts
        Shape (len(marks) − 1, n): each neuron's spikes between consecutive marks.
    """

    model: Model
    seed: int
    graph: Graph
    recording: Recording
    marks: NDArray[np.int64]
    counts: NDArray[np.int32]
    _checkpoints: Sequence[Network]

    @property
    def steps(self) -> int:
        return int(self.marks[-1])

    @cached_property
    def rates(self) -> NDArray[np.float64]:
        """Spikes per step of all n neurons."""
        return self.counts.sum(axis=0) / self.steps

    @cached_property
    def state(self) -> Literal["active", "died out", "saturated"]:
        """Died out: no neuron can ever fire again. Saturated: neurons fire as often as the reset allows."""
        if not self._checkpoints[-1].can_fire():
            return "died out"
        late = self.counts[-2:].sum() / (self.model.n * np.diff(self.marks)[-2:].sum())
        return "saturated" if late >= SATURATED_RATE else "active"

    @cached_property
    def last_spike(self) -> int | None:
        """The last step in which any neuron fired."""
        for stretch in np.flatnonzero(self.counts.any(axis=1))[-1:]:
            rasters = (
                raster for raster in self.replay(*self.marks[stretch : stretch + 2]) if raster.counts.any()
            )
            return max(
                raster.start + int(np.flatnonzero(raster.spikes().any(axis=1))[-1]) for raster in rasters
            )
        return None

    def replay(
        self, start: int = 0, stop: int | None = None, *, potentials: bool = False
    ) -> Iterator[Raster]:
        """The spikes of steps `start` to `stop`, chunk by chunk."""
        start, stop = self._span(start, stop)
        network = next(saved for saved in reversed(self._checkpoints) if saved.step <= start).copy()
        for _ in network.run_to(start):
            pass
        return network.run_to(stop, potentials=potentials)

    def raster(self, start: int = 0, stop: int | None = None) -> NDArray[np.bool_]:
        """X for all neurons, shape (stop − start, n)."""
        empty = np.empty((0, self.model.n), np.bool_)
        return np.concatenate([empty, *(raster.spikes() for raster in self.replay(start, stop))])

    def potentials(self, neurons: ArrayLike, start: int = 0, stop: int | None = None) -> NDArray[np.float32]:
        """The V from which each step's spikes were drawn, shape (stop − start, len(neurons))."""
        chosen = self._neurons(neurons)
        pieces = (raster.potentials[:, chosen] for raster in self.replay(start, stop, potentials=True))
        return np.concatenate([np.empty((0, len(chosen)), np.float32), *pieces])

    def record(
        self,
        neurons: ArrayLike,
        start: int = 0,
        stop: int | None = None,
        progress: Progress = ignore_progress,
    ) -> Recording:
        """A recording of any neurons of this run."""
        start, stop = self._span(start, stop)
        trains = Trains(np.unique(self._neurons(neurons)), start, stop)
        for raster in self.replay(start, stop):
            trains.add(raster)
            progress((raster.stop - start) / (stop - start))
        return trains.recording()

    def sample(self, progress: Progress = ignore_progress) -> Sample:
        """The statistics of all n neurons, which `infer` takes in place of a recording."""
        return sample_of(self._checkpoints[0].copy(), self.steps, progress)

    def _span(self, start: int, stop: int | None) -> tuple[int, int]:
        start = whole_number("start", start, 0, self.steps)
        return start, self.steps if stop is None else whole_number("stop", stop, start, self.steps)

    def _neurons(self, neurons: ArrayLike) -> NDArray[np.int64]:
        return np.array([whole_number("neuron", i, 0, self.model.n - 1) for i in np.ravel(neurons)], np.int64)

    def _repr_html_(self) -> str:
        return sbi_dash.as_html(self)

    def __repr__(self) -> str:
        return f"<Run of {self.model!r}, {self.steps:,} steps, seed {self.seed}>"
