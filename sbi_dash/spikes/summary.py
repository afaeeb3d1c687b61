"""What a recording holds, unit by unit, and what analyses leave out of it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.spikes.binning import bin_of, summarise_trains
from sbi_dash.spikes.recording import Recording, Unit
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


def unit_table(recording: Recording) -> list[UnitRow]:
    """A row for every unit, selected or not."""
    trains = [unit.times for unit in recording.units]
    statistics = summarise_trains(trains, recording.epochs, recording.bin_width)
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
            refractory_violations=_close_spikes(recording, unit)[2],
            label=unit.label,
            selected=unit.selected,
        )
        for index, unit in enumerate(recording.units)
    ]


def all_notes(recording: Recording) -> list[str]:
    """The reader's notes, then what the present epochs and bin width do to the selected units."""
    duplicates = merged = outside = 0
    for unit in recording.selected:
        same_time, same_bin, _ = _close_spikes(recording, unit)
        duplicates += same_time
        merged += same_bin
        outside += len(unit.times) - int(np.diff(recording.epoch_spans(unit)).sum())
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


def _close_spikes(recording: Recording, unit: Unit) -> tuple[int, int, int]:
    return _count_close(unit.times, recording.epoch_spans(unit), 1 / recording.bin_width, REFRACTORY_SECONDS)


@jit
def _count_close(
    times: NDArray[np.float64], spans: NDArray[np.intp], bins_per_second: float, refractory: float
) -> tuple[int, int, int]:
    """Spikes at their predecessor's time; and of the rest, those in its bin and those too soon after it."""
    same_time, same_bin, too_soon = 0, 0, 0
    close = max(refractory, 2 / bins_per_second)
    for epoch in range(len(spans)):
        observed = times[spans[epoch, 0] : spans[epoch, 1]]
        following = observed[1:]  # Counting from 0 spares the compiled loop its tests for negative indices.
        for spike in range(len(following)):
            earlier, later = observed[spike], following[spike]
            if later - earlier > close:
                continue
            if later == earlier:
                same_time += 1
            else:
                same_bin += bin_of(earlier, bins_per_second) == bin_of(later, bins_per_second)
                too_soon += later - earlier < refractory - 1e-9  # Exactly the period is no violation.
    return same_time, same_bin, too_soon
