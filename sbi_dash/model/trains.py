"""Spike trains of chosen neurons, gathered from chunks of a run."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.jit import jit
from sbi_dash.model.raster import Raster, split
from sbi_dash.model.simd import item
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording, Unit

MAX_RECORDED_SPIKES = 10**9
_ENOUGH_TO_JUDGE = 0.005  # After this share of the limit, the rate so far is taken to last.
_STEPS_A_SECOND = 1 / STEP_SECONDS  # Dividing by 1000 gives the same floats as reading "0.043".


class Trains:
    """Collects the spikes of some neurons from step `start` to `stop`."""

    def __init__(self, neurons: NDArray[np.int64], start: int, stop: int) -> None:
        self._start, self._stop = start, stop
        self.neurons, self.counts = neurons, np.zeros(len(neurons), np.int64)
        self._chunks: list[tuple[int, NDArray[np.int32], NDArray[np.uint16]]] = []

    def add(self, raster: Raster) -> None:
        counts = raster.counts[self.neurons]
        self._chunks.append((raster.start, counts, raster.spike_offsets(self.neurons)))
        self.counts += counts
        so_far, share = self.counts.sum(), (raster.stop - self._start) / (self._stop - self._start)
        if so_far > MAX_RECORDED_SPIKES * max(share, _ENOUGH_TO_JUDGE):
            raise InputError(
                f"That would be about {so_far / share:.2g} spikes, and the limit is {MAX_RECORDED_SPIKES:,}. "
                "Record fewer neurons or steps."
            )

    def recording(self) -> Recording:
        # Not `np.empty`, which asks for huge pages: in a virtual machine they can be slow to come by.
        times = np.frombuffer(bytearray(8 * int(self.counts.sum())), np.float64)
        ends = np.cumsum(self.counts) - self.counts
        for chunk in self._chunks:
            _extend(times, ends, *chunk)
        units = map(Unit, map(str, self.neurons.tolist()), split(times, self.counts))
        return Recording(tuple(units), np.array([[self._start, self._stop]]) / _STEPS_A_SECOND)


@jit
def _extend(
    times: NDArray[np.float64],
    ends: NDArray[np.int64],
    start: int,
    counts: NDArray[np.int32],
    offsets: NDArray[np.uint16],
) -> None:
    """Add a chunk's spikes to every train, and move the trains' `ends` on."""
    first = 0
    for train in range(len(ends)):
        end, count = item(ends, train), item(counts, train)
        for k in range(count):
            times[np.uint64(end + k)] = (start + item(offsets, first + k)) / _STEPS_A_SECOND
        ends[train], first = end + count, first + count
