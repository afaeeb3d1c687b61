"""A chunk of simulated spikes, a bit per neuron and step."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.model import bitrows
from sbi_dash.model.simd import item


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
    def counts(self) -> NDArray[np.uint16]:
        """Each neuron's number of spikes."""
        by_bit = bitrows.column_sums(self.bits).reshape(-1, 8, bitrows.BLOCK_BYTES)
        return by_bit.transpose(0, 2, 1).ravel()[: self.n]

    def spikes(self) -> NDArray[np.bool_]:
        """Shape (steps, n)."""
        return np.unpackbits(self.bits[:-1], axis=1, count=self.n, bitorder="little").view(np.bool_)

    def spike_steps(self, neurons: NDArray[np.int64]) -> list[NDArray[np.int32]]:
        """The steps in which each of these neurons fired."""
        ends = np.cumsum(self.counts[neurons], dtype=np.int64).tolist()
        steps = np.empty(ends[-1] + 1 if ends else 0, np.int32)
        _list_steps(self.bits, neurons, self.start, steps)
        return [steps[first:end] for first, end in zip([0, *ends], ends, strict=False)]


@jit
def _list_steps(
    bits: NDArray[np.uint8], neurons: NDArray[np.int64], start: int, steps: NDArray[np.int32]
) -> None:
    found = np.uint64(0)
    for neuron in neurons:
        for t in range(len(bits) - 1):
            steps[found] = start + t  # Overwritten unless it was a spike: cheaper than a branch.
            found += np.uint64(item(bits, t * bits.shape[1] + (neuron >> 3)) >> (neuron & 7) & 1)
