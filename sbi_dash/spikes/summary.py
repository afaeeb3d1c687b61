"""What a recording holds, unit by unit, and what analyses leave out of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.spikes.binning import bin_of, spans_in, summarise_trains
from sbi_dash.spikes.recording import Recording, Unit
from sbi_dash.spikes.threads import for_each
from sbi_dash.spikes.wording import counted

REFRACTORY_SECONDS = 0.0015
UNDEFINED = "undefined"
"""How tables show a value that is None."""


@dataclass(frozen=True)
class UnitRow:
    """One line of the unit table. A value that the spikes do not define is None.

    Attributes
    ----------
    spikes
        Every spike in the source, also outside the epochs.
    used
        Bins with a spike, inside the epochs. The rate, CV and shape are those of these bins.
    refractory_violations
        Intervals inside an epoch that are shorter than the refractory period, duplicates aside.
    """

    name: str
    spikes: int
    used: int
    first_s: float | None
    last_s: float | None
    rate_hz: float | None
    cv: float | None
    gamma_shape: float | None
    refractory_violations: int
    label: str
    selected: bool


class _Close(NamedTuple):
    """Counts for each unit, inside the epochs. Each spike is compared with the one before it."""

    same_time: NDArray[np.int64]
    same_bin: NDArray[np.int64]
    too_soon: NDArray[np.int64]
    observed: NDArray[np.int64]


def unit_table(recording: Recording) -> list[UnitRow]:
    """A row for every unit, selected or not."""
    trains = [unit.times for unit in recording.units]
    statistics = summarise_trains(trains, recording.epochs, recording.bin_width)
    too_soon = _close_spikes(recording, recording.units).too_soon
    return [
        UnitRow(
            name=unit.name,
            spikes=len(unit.times),
            used=int(statistics.counts[index]),
            first_s=float(unit.times[0]) if len(unit.times) else None,
            last_s=float(unit.times[-1]) if len(unit.times) else None,
            rate_hz=float(statistics.rates[index] / recording.bin_width) if statistics.steps else None,
            cv=_defined(statistics.cvs[index]),
            gamma_shape=_defined(statistics.shapes[index]),
            refractory_violations=int(too_soon[index]),
            label=unit.label,
            selected=unit.selected,
        )
        for index, unit in enumerate(recording.units)
    ]


def all_notes(recording: Recording) -> list[str]:
    """The reader's notes, then what the present epochs and bin width do to the selected units."""
    close = _close_spikes(recording, recording.selected)
    duplicates, merged = int(close.same_time.sum()), int(close.same_bin.sum())
    outside = sum(len(unit.times) for unit in recording.selected) - int(close.observed.sum())
    notes = list(recording.notes)
    if duplicates:
        notes.append(f"{counted(duplicates, 'duplicate spike')} (same unit, same time) counted only once.")
    if merged:
        width = f"{recording.bin_width * 1000:g} ms"
        notes.append(f"{counted(merged, 'spike')} merged with an earlier one in the same {width} bin.")
    if outside:
        notes.append(f"{counted(outside, 'spike')} outside the observed time excluded.")
    return notes


def _defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _close_spikes(recording: Recording, units: Sequence[Unit]) -> _Close:
    trains, epochs, width = [unit.times for unit in units], recording.epochs, recording.bin_width

    def count(index: int) -> tuple[int, int, int, int]:
        return _count_close(trains[index], spans_in(trains[index], epochs, width), 1 / width)

    return _Close(*np.array(for_each(count, trains), np.int64).reshape(-1, len(_Close._fields)).T)


@jit
def _count_close(
    times: NDArray[np.float64], spans: NDArray[np.intp], bins_per_second: float
) -> tuple[int, int, int, int]:
    """One unit's `_Close`. A duplicate is counted as nothing else."""
    same_time, same_bin, too_soon, spikes = 0, 0, 0, 0
    close = max(REFRACTORY_SECONDS, 2 / bins_per_second)
    for epoch in range(len(spans)):
        observed = times[spans[epoch, 0] : spans[epoch, 1]]
        spikes += len(observed)
        following = observed[1:]  # Counting from 0 spares the compiled loop its tests for negative indices.
        for spike in range(len(following)):
            earlier, later = observed[spike], following[spike]
            if later - earlier > close:
                continue
            if later == earlier:
                same_time += 1
            else:
                same_bin += bin_of(earlier, bins_per_second) == bin_of(later, bins_per_second)
                too_soon += later - earlier < REFRACTORY_SECONDS - 1e-9  # Exactly the period is no violation.
    return same_time, same_bin, too_soon, spikes
