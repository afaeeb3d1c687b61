"""What every format's reader returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from numpy.typing import ArrayLike

from sbi_dash.spikes.epochs import ALWAYS
from sbi_dash.spikes.escaping import SUMMARY_ROW
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.questions import Question
from sbi_dash.spikes.recording import Unit

_NOT_ONE_NEURON = {
    "noise",
    "artifact",
    "artefact",
    "bad",
    "mua",
    "multi",
    "multi-unit",
    "multiunit",
    "unsorted",
    "event",
}


@dataclass
class Trains:
    """One source's spike trains, with times and epochs still in the source's own unit.

    Attributes
    ----------
    how
        The format or layout, to follow "Read as".
    time_unit
        A key of `UNIT_NAMES`, or "bins", if the source states it.
    wells
        The well of each unit name, for a multiwell plate.
    unnamed
        The source is one train without a name, so the file's name serves.
    revisable
        What the reader settled by itself, and a user may want to settle otherwise.
    """

    units: list[Unit]
    how: str
    time_unit: str | None = None
    sampling_rate: float | None = None
    epochs: ArrayLike = ALWAYS
    bin_width: float | None = None
    wells: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unnamed: bool = False
    revisable: list[Question] = field(default_factory=list)
    source: str = ""

    @property
    def spikes(self) -> int:
        return sum(len(unit.times) for unit in self.units)

    def drop_totals(self) -> None:
        for unit in [unit for unit in self.units if SUMMARY_ROW.fullmatch(unit.name)]:
            self.units.remove(unit)
            self.notes.append(f"'{unit.name}' is taken as a spreadsheet's summary, not as a unit.")


def units_from(trains: Iterable[tuple[object, ArrayLike]], copy: bool = True) -> list[Unit]:
    """Make units from (name, times) pairs, stopping as soon as a limit is passed."""
    units: list[Unit] = []
    spikes = 0
    for name, times in trains:
        units.append(Unit.from_times(name, times, copy=copy))
        spikes += len(units[-1].times)
        check_limit("units", len(units))
        check_limit("spikes", spikes)
    return units


def labelled(units: Iterable[Unit], labels: Mapping[str, str]) -> list[Unit]:
    """Attach a sorter's labels, and unselect what they say is not a single neuron."""
    pairs = ((unit, labels.get(unit.name, unit.label)) for unit in units)
    return [replace(unit, label=text, selected=text.lower() not in _NOT_ONE_NEURON) for unit, text in pairs]
