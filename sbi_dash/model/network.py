"""A network in motion: the kernel's state, advanced in chunks."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.model import bitrows, kernel
from sbi_dash.model.bitlists import LANES, SPARE
from sbi_dash.model.cost import lists_are_faster
from sbi_dash.model.graph import Graph
from sbi_dash.model.parameters import PHI, Model
from sbi_dash.model.raster import Raster
from sbi_dash.model.simd import aligned_zeros
from sbi_dash.progress import Progress, ignore_progress

Seed = int | Sequence[int]
EDGE_COUNT, EDGES, RECIPROCAL, DYNAMICS, RECORDED = range(5)
_MOST_POTENTIALS = 1 << 22  # In one chunk.


def stream(seed: Seed, *purpose: int) -> np.random.SeedSequence:
    """An independent source of randomness for each purpose, so that none disturbs another."""
    return np.random.SeedSequence(seed, spawn_key=purpose)


def draw_graph(
    model: Model,
    seed: Seed,
    *,
    matrix: Any = None,
    exact_density: bool = False,
    progress: Progress = ignore_progress,
) -> Graph:
    """The model's random graph, or the given `matrix`, with reciprocal connections removed if it says so.

    With `exact_density` the number of edges is the expected one instead of a binomial draw.
    """
    count_rng, edge_rng, pair_rng = (
        np.random.default_rng(stream(seed, purpose)) for purpose in (EDGE_COUNT, EDGES, RECIPROCAL)
    )
    if matrix is None:
        pairs = model.n * (model.n - 1)
        edges = round(pairs * model.p) if exact_density else count_rng.binomial(pairs, model.p)
        graph = Graph.with_edges(model.n, edges, edge_rng, progress)
    else:
        graph = Graph.from_matrix(matrix, model.n)
    return graph if model.reciprocal else graph.without_reciprocal(pair_rng)


class Network:
    """The state after `step` steps. A `copy` goes on exactly as the original does."""

    def __init__(self, model: Model, graph: Graph, seed: Seed) -> None:
        self.graph = graph
        self.step = 0
        # At most about 50 ms of work, so that callers can cancel between chunks. And no less, because on a
        # busy server each chunk waits its turn for the GIL.
        self.chunk_steps = int(np.clip(1.6e10 / graph.n**2, 4, 16_384))
        self._phi = PHI.index(model.phi)
        self._constants = tuple(
            map(np.float32, (model.w, model.baseline, model.decay, model.midpoint, model.steepness))
        )
        self._batch = bitrows.SAFE_BATCH if graph.in_degrees.max() > 255 else 1 << 16
        self._lists = graph.lists if lists_are_faster(graph.n, graph.density) else None
        self._carried = aligned_zeros((graph.n + -graph.n % LANES,), np.float32)
        self._carried[: graph.n] = model.v0
        self._inputs = aligned_zeros((8 * graph.rows.shape[1],), np.uint16)
        lanes = [np.random.SFC64(stream(seed, DYNAMICS, lane)).state["state"]["state"] for lane in range(8)]
        self._generator = np.column_stack(lanes)

    def copy(self) -> Network:
        twin = copy.copy(self)
        for name in ("_carried", "_inputs", "_generator"):
            state = getattr(self, name)
            setattr(twin, name, aligned_zeros(state.shape, state.dtype))
            getattr(twin, name)[:] = state
        return twin

    def can_fire(self) -> bool:
        """False once every potential is too low ever to give a spike."""
        highest = next(self.copy().run_to(self.step + 1, potentials=True)).potentials.max()
        _, baseline, _, midpoint, steepness = self._constants
        if self._phi == kernel.SIGMOID:  # Its far tail is an exponential.
            return bool((highest + baseline - midpoint) * steepness >= math.log(kernel.SMALLEST_DRAW))
        return bool(highest + baseline >= kernel.SMALLEST_DRAW)

    def new_buffer(self, steps: int) -> NDArray[np.uint8]:
        """Room for the spikes of one chunk of so many steps."""
        return aligned_zeros((min(steps, self.chunk_steps) + 1, self.graph.rows.shape[1]), np.uint8)

    def run_to(
        self, stop: int, *, potentials: bool = False, buffer: NDArray[np.uint8] | None = None
    ) -> Iterator[Raster]:
        """Advance to step `stop`, yielding the spikes (and potentials, if wanted) chunk by chunk.

        With a `buffer` each chunk overwrites the one before, which spares asking the system for memory.
        """
        width = len(self._carried)
        spiking = np.empty(width + SPARE, np.uint16)
        lists = self._lists and (*self._lists, np.empty_like(self._lists[1]))
        longest = min(self.chunk_steps, _MOST_POTENTIALS // width) if potentials else self.chunk_steps
        while self.step < stop:
            steps = min(longest, stop - self.step)
            bits = self.new_buffer(steps) if buffer is None else buffer[: steps + 1]
            bits[steps] = 0
            trace: NDArray[np.float32] = np.empty((steps * potentials, width), np.float32)
            state = self._carried, self._inputs, self._generator
            settings = self.graph.rows, self._batch, lists, self._phi, self._constants
            kernel.advance(*settings, *state, spiking, bits[:steps], trace)
            self.step += steps
            yield Raster(self.step - steps, self.graph.n, bits, trace[:, : self.graph.n])
