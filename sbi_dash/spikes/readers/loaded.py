"""Parsed files, and the last step from them to a Recording."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
from natsort import natsorted

from sbi_dash.errors import InputError
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.epochs import intersection
from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers.time_units import rate_question, ticks_per_second, unit_question
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.recording import Recording, Unit, check_bin_width
from sbi_dash.spikes.threads import for_each
from sbi_dash.spikes.wording import counted, listed

ALL_WELLS = "all"


@dataclass(frozen=True, eq=False)
class LoadedSpikes:
    """Spike trains as the files have them. Questions from `recording` need no second parsing."""

    parts: tuple[Trains, ...]
    _single_use: bool = False  # Then `recording` may turn the times into seconds where they are.

    @property
    def wells(self) -> list[Choice]:
        """The wells of a multiwell plate; empty for other recordings."""
        members: dict[str, list[int]] = {}
        for part in self.parts:
            for unit in part.units if part.wells else ():
                members.setdefault(part.wells[unit.name], []).append(len(unit.times))
        return [
            Choice(well, f"{counted(len(counts), 'electrode')}, {counted(sum(counts), 'spike')}")
            for well, counts in natsorted(members.items())
        ]

    def revisable(self, time_unit: str | None = None, sampling_rate: float | None = None) -> list[Question]:
        """The questions that a user may want to answer afresh, after these answers or the files' own."""
        timed = [part for part in self.parts if part.time_unit != "bins"]
        questions = [unit_question(timed, sampling_rate, "Choose another time unit.")] if timed else []
        if timed and (time_unit or timed[0].time_unit) == "samples":
            questions.append(rate_question(timed[0], "Choose another sampling rate."))
        if len(wells := self.wells) > 1:
            questions.append(Question(f"{self._sources}: Choose another well.", "well", wells))
        own = {question.option: question for part in reversed(self.parts) for question in part.revisable}
        return questions + [
            Question(f"{self._sources}: {q.problem}", q.option, q.choices) for q in own.values()
        ]

    def recording(
        self,
        *,
        time_unit: str | None = None,
        sampling_rate: float | None = None,
        well: str | None = None,
        bin_width: float | None = None,
    ) -> Recording:
        """Convert to seconds. The keywords are those of `read_spikes`."""
        if bin_width is None:
            bin_width = next((part.bin_width for part in self.parts if part.bin_width), STEP_SECONDS)
        check_bin_width(bin_width)
        parts, well_notes = self._in_well(well)
        scales, time_notes = ticks_per_second(parts, time_unit, sampling_rate, bin_width)
        scaled = list(zip(parts, scales, strict=True))
        units = [unit for part, scale in scaled for unit in _in_seconds(part.units, scale, self._single_use)]
        units = [replace(unit, name=name) for unit, name in zip(units, _distinct_names(parts), strict=True)]
        epochs = intersection(*(np.divide(part.epochs, scale) for part, scale in scaled))
        if not len(epochs):
            raise InputError(f"{self._sources}: The observed epochs have no time in common.")
        notes = [*_source_notes(parts), *time_notes, *well_notes]
        if left_out := Counter(unit.label for unit in units if unit.label and not unit.selected):
            kinds = ", ".join(f"{count} labelled {label}" for label, count in left_out.items())
            notes.append(f"Units that are not single neurons start unselected: {kinds}.")
        return Recording.from_units(units, epochs=epochs, bin_width=bin_width, notes=notes)

    @property
    def _sources(self) -> str:
        return listed((part.source for part in self.parts), 3)

    def _in_well(self, well: str | None) -> tuple[Sequence[Trains], list[str]]:
        wells = self.wells
        wanted = None if well is None else well.strip().upper()
        if len(wells) < 2 and wanted in (None, ALL_WELLS.upper()):
            return self.parts, []
        if not wells:
            raise InputError(f"{self._sources}: There are no wells here, so {well} cannot be chosen.")
        plate = f"The plate has {counted(len(wells), 'well')}, and each is a separate network"
        if wanted == ALL_WELLS.upper():
            parts = [
                replace(part, units=[replace(unit, selected=False) for unit in part.units])
                for part in self.parts
            ]
            names = ", ".join(choice.value for choice in wells)
            return parts, [f"{plate}. No electrode is selected until you choose a well: {names}."]
        if wanted not in (choice.value for choice in wells):
            missing = "" if well is None else f" There is no spike in a well {well}."
            raise Question(f"{self._sources}: {plate}.{missing}", "well", wells)
        parts = [
            replace(part, units=[unit for unit in part.units if part.wells.get(unit.name) == wanted])
            for part in self.parts
        ]
        return parts, [f"{plate}. This is well {wanted}."]


def _in_seconds(units: list[Unit], scale: float, in_place: bool) -> list[Unit]:
    def converted(index: int) -> Unit:
        ticks = units[index].times
        ticks.flags.writeable = in_place
        seconds = np.divide(ticks, scale, out=ticks if in_place else None)
        seconds.flags.writeable = False
        return replace(units[index], times=seconds)

    return units if scale == 1 else for_each(converted, [unit.times for unit in units])


def _distinct_names(parts: Sequence[Trains]) -> list[str]:
    """Names as the files have them; where two would be the same, with the file's name or a number."""
    pairs = [(part, unit) for part in parts for unit in part.units]
    stems = [PurePath(part.source.removesuffix(".gz")).stem for part, _ in pairs]
    if len({part.source for part, _ in pairs}) > len(set(stems)):
        stems = [part.source for part, _ in pairs]
    names = [stem if part.unnamed else unit.name for stem, (part, unit) in zip(stems, pairs, strict=True)]
    if len(parts) > 1 and len(set(names)) < len(names):
        names = [
            stem if part.unnamed else f"{stem}/{unit.name}"
            for stem, (part, unit) in zip(stems, pairs, strict=True)
        ]
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[index] = f"{name} ({seen[name]})"
    return names


def _source_notes(parts: Sequence[Trains]) -> list[str]:
    """Each remark once, with the files that it is about."""
    sources: dict[str, list[str]] = {}
    for part in parts:
        for note in [f"Read as {part.how}.", *part.notes]:
            sources.setdefault(note, []).append(part.source)
    notes = [f"{listed(names, 3)}: {note}" for note, names in sources.items()]
    if len(parts) > 1:
        notes.append(f"The {len(parts)} sources are taken as recorded at the same time, on one clock.")
    return notes
