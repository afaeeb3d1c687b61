"""Directed graphs, a bit per possible connection."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.cached import cached_property
from sbi_dash.errors import InputError
from sbi_dash.jit import jit
from sbi_dash.model import bitrows
from sbi_dash.model.bitlists import LANES, SPARE, list_rows
from sbi_dash.model.bitrows import locate
from sbi_dash.model.simd import aligned_zeros
from sbi_dash.progress import Progress, ignore_progress

_EDGES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Graph:
    """Row j of `rows` marks the neurons that j connects to. Rows past n are zero padding."""

    n: int
    rows: NDArray[np.uint8]

    @classmethod
    def empty(cls, n: int) -> Graph:
        return cls(n, aligned_zeros((n + LANES, bitrows.row_bytes(n)), np.uint8))

    @classmethod
    def with_edges(
        cls, n: int, edges: int, rng: np.random.Generator, progress: Progress = ignore_progress
    ) -> Graph:
        """Uniformly random among the graphs with exactly so many edges."""
        graph, pairs = cls.empty(n), n * (n - 1)
        wanted = left = min(edges, pairs - edges)  # In a dense graph the gaps are placed instead.
        while left:
            left -= _place(graph.rows, n, rng.integers(pairs, size=min(left, _EDGES_AT_ONCE)))
            progress(1 - left / wanted)
        if wanted < edges:
            graph.rows[:n] ^= bitrows.pack(np.ones((1, n), np.bool_))
            _clear_diagonal(graph.rows, n)
        return graph

    @classmethod
    def from_matrix(cls, matrix: Any, n: int) -> Graph:
        """From a dense or SciPy sparse 0/1 matrix A, where A[j, i] is j → i. The diagonal has no effect."""
        sparse = hasattr(matrix, "tocsr")
        matrix = matrix.tocsr() if sparse else np.asarray(matrix)
        if matrix.shape != (n, n):
            raise InputError(f"The graph has shape {matrix.shape}, but a model with n = {n} needs {(n, n)}.")
        graph = cls.empty(n)
        for first in range(0, n, 256):
            block = matrix[first : first + 256].toarray() if sparse else matrix[first : first + 256]
            if not ((block == 0) | (block == 1)).all():
                raise InputError("The graph must hold only 0 and 1. The weight of every connection is w.")
            graph.rows[first : first + len(block)] = bitrows.pack(block == 1)
        _clear_diagonal(graph.rows, n)
        return graph

    def without_reciprocal(self, rng: np.random.Generator) -> Graph:
        """A copy that keeps one connection, chosen at random, of each reciprocal pair."""
        graph = Graph.empty(self.n)
        graph.rows[:] = self.rows
        for neuron in range(self.n):
            _break_pairs(graph.rows, neuron, rng.random(neuron) < 0.5)
        return graph

    @cached_property
    def in_degrees(self) -> NDArray[np.int64]:
        return bitrows.column_sums(self.rows)[: self.n].astype(np.int64)

    @cached_property
    def lists(self) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
        """(starts, targets): neuron j connects to `targets[starts[j] : starts[j + 1]]`."""
        starts = np.zeros(len(self.rows) + 1, np.int64)
        places = np.zeros(self.in_degrees.sum() + SPARE, np.uint16)
        list_rows(self.rows, starts, places)
        return starts, bitrows.columns_by_place(self.n)[places]

    @property
    def density(self) -> float:
        """The share of ordered pairs that are connected."""
        return float(self.in_degrees.sum() / (self.n * (self.n - 1)))

    def matrix(self, sources: Any = slice(None)) -> NDArray[np.bool_]:
        """A[j, i] is j → i, for all j or for the `sources` (a slice or an index array)."""
        return bitrows.unpack(self.rows[: self.n][sources], self.n)

    def presynaptic(self, neuron: int) -> NDArray[np.int64]:
        byte, bit = locate.py_func(neuron)
        return np.flatnonzero(self.rows[:, byte] >> bit & 1)


@jit
def _place(rows: NDArray[np.uint8], n: int, pairs: NDArray[np.int64]) -> int:
    """Connect the numbered pairs, and count those that were new."""
    new = 0
    for pair in pairs:
        source, target = divmod(pair, n - 1)
        byte, bit = locate(target + (target >= source))
        new += 1 - (rows[source, byte] >> bit & 1)
        rows[source, byte] |= 1 << bit
    return new


@jit
def _clear_diagonal(rows: NDArray[np.uint8], n: int) -> None:
    for neuron in range(n):
        byte, bit = locate(neuron)
        rows[neuron, byte] &= ~(1 << bit)


@jit
def _break_pairs(rows: NDArray[np.uint8], neuron: int, keep_outgoing: NDArray[np.bool_]) -> None:
    """Break the reciprocal pairs between a neuron and those before it."""
    own_byte, own_bit = locate(neuron)
    for other in range(neuron):
        byte, bit = locate(other)
        if rows[neuron, byte] >> bit & 1 and rows[other, own_byte] >> own_bit & 1:
            if keep_outgoing[other]:
                rows[other, own_byte] ^= 1 << own_bit
            else:
                rows[neuron, byte] ^= 1 << bit
