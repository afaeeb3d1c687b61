"""Spike trains of chosen neurons, gathered from chunks of a run."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.model.raster import Raster, split
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording, Unit

MAX_RECORDED_SPIKES = 10**9


class Trains:
    """Collects the spikes of some neurons."""

    def __init__(self, neurons: NDArray[np.int64]) -> None:
        self.neurons, self.counts = neurons, np.zeros(len(neurons), np.int64)
        self._chunks: list[tuple[int, NDArray[np.uint16], NDArray[np.uint16]]] = []

    def add(self, raster: Raster) -> None:
        counts = raster.counts[self.neurons]
        self._chunks.append((raster.start, counts, raster.spike_offsets(self.neurons)))
        self.counts += counts
        if self.counts.sum() > MAX_RECORDED_SPIKES:
            raise InputError(f"That is over {MAX_RECORDED_SPIKES:,} spikes. Record fewer neurons or steps.")

    def recording(self, start: int, stop: int) -> Recording:
        per_second = 1 / STEP_SECONDS  # Dividing by 1000 gives the same floats as reading "0.043".
        # One array for all trains: the system hands out a large one much faster than many small ones.
        times, ends = np.empty(self.counts.sum()), np.cumsum(self.counts) - self.counts
        for first_step, counts, offsets in self._chunks:
            ends += counts
            places = np.repeat(ends - np.cumsum(counts, dtype=np.int64), counts)
            places += np.arange(len(offsets))
            times[places] = offsets + float(first_step)
        times /= per_second
        units = map(Unit, map(str, self.neurons.tolist()), split(times, self.counts))
        return Recording(tuple(units), np.array([[start, stop]]) / per_second)
