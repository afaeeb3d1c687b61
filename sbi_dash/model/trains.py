"""Spike trains of chosen neurons, gathered from chunks of a run."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.model.raster import Raster
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording, Unit

MAX_RECORDED_SPIKES = 10**9


class Trains:
    """Collects the spikes of some neurons."""

    def __init__(self, neurons: NDArray[np.int64]) -> None:
        self.neurons, self.spikes = neurons, 0
        self.pieces: list[list[NDArray[np.int32]]] = [[np.empty(0, np.int32)] for _ in neurons]

    def add(self, raster: Raster) -> None:
        for train, piece in zip(self.pieces, raster.spike_steps(self.neurons), strict=True):
            train.append(piece)
            self.spikes += len(piece)
        if self.spikes > MAX_RECORDED_SPIKES:
            raise InputError(f"That is over {MAX_RECORDED_SPIKES:,} spikes. Record fewer neurons or steps.")

    def recording(self, start: int, stop: int) -> Recording:
        per_second = 1 / STEP_SECONDS  # Dividing by 1000 gives the same floats as reading "0.043".
        units = [
            Unit(str(neuron), np.concatenate(train) / per_second)
            for neuron, train in zip(self.neurons, self.pieces, strict=True)
        ]
        return Recording(tuple(units), np.array([[start, stop]]) / per_second)
