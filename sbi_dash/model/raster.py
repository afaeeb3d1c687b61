"""A chunk of simulated spikes, a bit per neuron and step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.cached import cached_property
from sbi_dash.jit import jit
from sbi_dash.model import bitrows
from sbi_dash.model.bitlists import LANES, SPARE, append, first_place
from sbi_dash.model.simd import item, load


@dataclass(frozen=True, eq=False)
class Raster:
    """Steps `start` to `stop`. Neuron i is bit i % 8 of byte i // 8; a last row of zeros pads `bits`."""

    start: int
    n: int
    bits: NDArray[np.uint8]
    potentials: NDArray[np.float32]

    @property
    def stop(self) -> int:
        return self.start + len(self.bits) - 1

    @cached_property
    def counts(self) -> NDArray[np.int32]:
        """Each neuron's number of spikes."""
        counts = np.zeros((1, self.n), np.int32)
        self.add_counts(np.array([self.start, self.stop]), counts)
        return counts[0]

    def add_counts(self, edges: NDArray[np.int64], counts: NDArray[np.int32]) -> None:
        """Add to `counts[k]` each neuron's spikes from step `edges[k]` to `edges[k + 1]`."""
        chosen = np.empty(len(self.bits) + bitrows.ROWS_AT_ONCE, np.uint16)
        _add_counts(self.bits, self.start, edges, counts, chosen, np.empty(8 * self.bits.shape[1], np.uint16))

    def copy(self) -> Raster:
        return replace(self, bits=self.bits.copy())

    def spikes(self) -> NDArray[np.bool_]:
        """Shape (steps, n)."""
        return np.unpackbits(self.bits[:-1], axis=1, count=self.n, bitorder="little").view(np.bool_)

    def spike_offsets(self, neurons: NDArray[np.int64]) -> NDArray[np.uint16]:
        """The steps after `start` in which these neurons fired, neuron after neuron."""
        offsets = np.empty(self.counts[neurons].sum(dtype=np.int64) + SPARE, np.uint16)  # A chunk is short.
        _list_steps(self.bits, neurons, np.zeros(len(self.bits) + LANES, np.uint8), offsets)
        return offsets[:-SPARE]

    def spike_steps(self, neurons: NDArray[np.int64]) -> list[NDArray[np.int32]]:
        """The steps in which each of these neurons fired."""
        return split(self.spike_offsets(neurons) + np.int32(self.start), self.counts[neurons])


def split(values: NDArray[Any], sizes: NDArray[Any]) -> list[NDArray[Any]]:
    """Consecutive pieces. `np.split` takes several times as long."""
    return [values[first:end] for first, end in pairwise([0, *np.cumsum(sizes).tolist()])]


@jit
def _add_counts(
    bits: NDArray[np.uint8],
    start: int,
    edges: NDArray[np.int64],
    counts: NDArray[np.int32],
    chosen: NDArray[np.uint16],
    sums: NDArray[np.uint16],
) -> None:
    """One call for all the bins: on a busy server each call, NumPy's too, waits its turn for the GIL."""
    for k in range(len(counts)):
        first, end = max(item(edges, k) - start, 0), min(item(edges, k + 1) - start, len(bits) - 1)
        if first < end:
            for t in range(first, end):
                chosen[np.uint64(t - first)] = t
            bitrows.sum_rows(bits, chosen, end - first, np.int64(bitrows.SAFE_BATCH), sums)
            for neuron in range(counts.shape[1]):
                counts[k, np.uint64(neuron)] += item(sums, bitrows.column_at(neuron >> 3, neuron & 7))


@jit
def _list_steps(
    bits: NDArray[np.uint8],
    neurons: NDArray[np.int64],
    column: NDArray[np.uint8],
    offsets: NDArray[np.uint16],
) -> None:
    end, byte = 0, -1
    for k in range(len(neurons)):
        neuron = item(neurons, k)
        if neuron >> 3 != byte:  # Eight neighbours share one copy of their column of bytes.
            byte = neuron >> 3
            for t in range(len(bits)):
                column[np.uint64(t)] = item(bits, t * bits.shape[1] + byte)
        place = first_place()
        for t in range(0, len(bits), LANES):
            fired = load(column, t, LANES) & (1 << (neuron & 7)) > 0
            end, place = append(offsets, np.int64(end), fired, place)
