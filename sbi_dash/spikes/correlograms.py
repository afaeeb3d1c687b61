"""Histograms of the time between spikes. No pair of spikes spans two epochs."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.jit import jit
from sbi_dash.spikes.binning import BIN_TOLERANCE, bin_of
from sbi_dash.spikes.limits import LIMITS, check_limit
from sbi_dash.spikes.recording import Recording, Unit

_MAX_LAGS = 100_000


def intervals(recording: Recording, name: str) -> NDArray[np.float64]:
    """Seconds between a unit's successive spikes, before binning and without duplicates."""
    unit = _named(recording, name)
    pieces = [np.diff(unit.times[first:end]) for first, end in recording.epoch_spans(unit)]
    seconds = np.concatenate([np.empty(0), *pieces])
    return seconds[seconds > 0]


def correlogram(
    recording: Recording, reference: str, target: str | None = None, *, window: float = 0.05
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Count the target's spikes at each lag, in whole bins, from the reference's spikes.

    Returns the lags in seconds, from -window to window, and the counts. At a positive lag the target
    fires later. Without a target it is the autocorrelogram, in which no spike is paired with itself.
    """
    if not 0 < window / recording.bin_width <= _MAX_LAGS:
        raise InputError(f"The correlogram's window must be positive and at most {_MAX_LAGS:,} bins.")
    reach = math.ceil(window / recording.bin_width - BIN_TOLERANCE)
    first, second = _named(recording, reference), _named(recording, reference if target is None else target)
    if len(first.times) * len(second.times) > LIMITS["spike pairs"]:
        # With a wrong time unit, every spike may be within reach of every other.
        low, high = (np.searchsorted(second.times, first.times + lag).sum() for lag in (-window, window))
        check_limit("spike pairs", int(high - low), "Choose a shorter window, or check the time unit.")
    counts = np.zeros(2 * reach + 1, np.int64)
    for ours, theirs in zip(recording.epoch_spans(first), recording.epoch_spans(second), strict=True):
        _count_lags(first.times[slice(*ours)], second.times[slice(*theirs)], 1 / recording.bin_width, counts)
    if first is second:
        counts[reach] -= np.diff(recording.epoch_spans(first)).sum()
    return np.arange(-reach, reach + 1, dtype=np.float64) * recording.bin_width, counts


def _named(recording: Recording, name: str) -> Unit:
    for unit in recording.units:
        if unit.name == name:
            return unit
    raise InputError(f"There is no unit named {name}.")


@jit
def _count_lags(
    reference: NDArray[np.float64],
    target: NDArray[np.float64],
    bins_per_second: float,
    counts: NDArray[np.int64],
) -> None:
    earliest = 0
    for seconds in reference:
        lowest = bin_of(seconds, bins_per_second) - len(counts) // 2
        for spike in range(earliest, len(target)):
            index = bin_of(target[spike], bins_per_second) - lowest
            if index >= len(counts):
                break
            if index < 0:
                earliest = spike + 1
            else:
                counts[index] += 1
