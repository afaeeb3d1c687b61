"""The spike container."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from natsort import natsorted
from numpy.typing import ArrayLike, NDArray

import sbi_dash
from sbi_dash.cached import cached_property
from sbi_dash.errors import InputError
from sbi_dash.spikes import adapters
from sbi_dash.spikes.binning import STEP_SECONDS, bin_edges, spans_in, summarise_trains
from sbi_dash.spikes.epochs import ALWAYS, complement, disjoint, intersection
from sbi_dash.spikes.statistics import TrainStatistics, warm_up_steps


@dataclass(frozen=True, eq=False)
class Unit:
    """One spike train: sorted float64 seconds, with every spike that the source holds."""

    name: str
    times: NDArray[np.float64]
    label: str = ""
    selected: bool = True

    @classmethod
    def from_times(
        cls, name: object, times: ArrayLike, *, label: str = "", selected: bool = True, copy: bool = True
    ) -> Unit:
        """Check and sort spike times in seconds. Without `copy`, the unit takes the array over."""
        try:
            seconds = np.array(times, dtype=np.float64, copy=copy or None).ravel()
        except (TypeError, ValueError) as error:
            raise InputError(f"The spike times of unit {name} are not numbers: {error}") from None
        if not (seconds[1:] >= seconds[:-1]).all():
            seconds.sort()
        if len(seconds) and not (math.isfinite(seconds[0]) and math.isfinite(seconds[-1])):  # NaN sorts last.
            raise InputError(f"Unit {name} has a spike time that is NaN or infinite.")
        seconds.flags.writeable = False
        return cls(str(name), seconds, label, selected)


@dataclass(frozen=True, eq=False)
class Recording:
    """Spike trains observed over the same stretches of time. Methods return changed copies.

    Attributes
    ----------
    units
        Every unit. Analyses use the selected ones.
    stated_epochs
        Shape (k, 2): sorted, disjoint, half-open [start, stop) in seconds. An infinite bound is one
        that nobody stated; `epochs` puts the first or last spike in its place.
    bin_width
        Seconds per model step.
    notes
        What the reader did to the file, in plain text.
    """

    units: tuple[Unit, ...]
    stated_epochs: NDArray[np.float64]
    bin_width: float = STEP_SECONDS
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_bin_width(self.bin_width)
        if len({unit.name for unit in self.units}) < len(self.units):
            raise InputError("Two units have the same name.")

    @classmethod
    def from_units(
        cls,
        units: Iterable[Unit],
        *,
        epochs: ArrayLike = ALWAYS,
        bin_width: float = STEP_SECONDS,
        notes: Iterable[str] = (),
    ) -> Recording:
        """Put units in natural order (u2 before u10) and join overlapping epochs."""
        ordered = tuple(natsorted(units, key=lambda unit: unit.name))
        return cls(ordered, disjoint(epochs), bin_width, tuple(notes))

    @classmethod
    def from_times(
        cls,
        times: Mapping[Any, ArrayLike],
        *,
        start: float | None = None,
        stop: float | None = None,
        epochs: ArrayLike = ALWAYS,
        bin_width: float = STEP_SECONDS,
    ) -> Recording:
        """Make a recording from each unit's spike times. Everything is in seconds."""
        units = (Unit.from_times(name, train) for name, train in times.items())
        return cls.from_units(units, epochs=epochs, bin_width=bin_width).between(start, stop)

    @staticmethod
    def from_neo(trains: Any, *, bin_width: float = STEP_SECONDS) -> Recording:
        """Make a recording from Neo spike trains or a segment, over the time common to all trains."""
        return _recording_of(adapters.from_neo(trains), bin_width)

    @staticmethod
    def from_tsgroup(group: Any, *, bin_width: float = STEP_SECONDS) -> Recording:
        """Make a recording from a pynapple `TsGroup`, over its time support."""
        return _recording_of(adapters.from_tsgroup(group, bin_width), bin_width)

    @staticmethod
    def from_raster(
        raster: ArrayLike,
        *,
        bin_width: float = STEP_SECONDS,
        unit_axis: int | None = None,
        names: Iterable[object] | None = None,
    ) -> Recording:
        """Make a recording from a 0/1 array, whose units lie along `unit_axis`.

        That may be left out if one side is at least 4 times the other. The shorter one is then the units.
        """
        check_bin_width(bin_width)
        labels = None if names is None else _as_names(names)
        return _recording_of(adapters.from_raster(raster, bin_width, unit_axis, labels), bin_width)

    @property
    def selected(self) -> tuple[Unit, ...]:
        return tuple(unit for unit in self.units if unit.selected)

    @property
    def names(self) -> tuple[str, ...]:
        """The selected units' names, in the order of `statistics`."""
        return tuple(unit.name for unit in self.selected)

    @cached_property
    def epochs(self) -> NDArray[np.float64]:
        """The observed stretches in seconds, shape (k, 2)."""
        ends = [time for unit in self.units if len(unit.times) for time in unit.times[[0, -1]]]
        epochs = self.stated_epochs.copy()
        if ends:
            last_bin = bin_edges(np.array([[max(ends)] * 2]), self.bin_width)[0, 0]
            epochs[epochs == -math.inf] = min(ends)
            epochs[epochs == math.inf] = (last_bin + 1) * self.bin_width
        return epochs[np.isfinite(epochs).all(axis=1) & (epochs[:, 0] < epochs[:, 1])]

    @property
    def steps(self) -> int:
        """The number of observed bins: the paper's T."""
        return int(np.diff(bin_edges(self.epochs, self.bin_width)).sum())

    @cached_property
    def statistics(self) -> TrainStatistics:
        """Of the selected units, over all observed bins."""
        return self._summarise(skip=0)

    @cached_property
    def settled_statistics(self) -> TrainStatistics:
        """The same without the first bins, in which a simulated network is still starting up."""
        return self._summarise(skip=warm_up_steps(self.steps))

    def select(self, names: str | Iterable[str]) -> Recording:
        """Select this unit, or these units, and no others."""
        wanted = set(_as_names(names))
        if unknown := wanted - {unit.name for unit in self.units}:
            raise InputError(f"There is no unit named {min(unknown)}.")
        units = tuple(replace(unit, selected=unit.name in wanted) for unit in self.units)
        return replace(self, units=units)

    def between(self, start: float | None = None, stop: float | None = None) -> Recording:
        """Keep what was observed in [start, stop), in seconds."""
        return self.within([-math.inf if start is None else start, math.inf if stop is None else stop])

    def within(self, epochs: ArrayLike) -> Recording:
        """Keep what was observed in these (start, stop) pairs, in seconds."""
        return replace(self, stated_epochs=intersection(self.stated_epochs, epochs))

    def excluding(self, epochs: ArrayLike) -> Recording:
        """Leave out these (start, stop) pairs, in seconds. No interval is counted across one."""
        return self.within(complement(epochs))

    def with_bin_width(self, seconds: float) -> Recording:
        return replace(self, bin_width=seconds)

    def observed_times(self, unit: Unit) -> NDArray[np.float64]:
        """The unit's spikes that lie inside the epochs."""
        spans = self.epoch_spans(unit)
        if len(spans) == 1:
            return unit.times[slice(*spans[0])]
        return np.concatenate([unit.times[:0], *(unit.times[first:end] for first, end in spans)])

    def epoch_spans(self, unit: Unit) -> NDArray[np.intp]:
        """For each epoch, the index of the unit's first spike in it and of the spike after its last."""
        return spans_in(unit.times, self.epochs, self.bin_width)

    def _summarise(self, skip: int) -> TrainStatistics:
        return summarise_trains([unit.times for unit in self.selected], self.epochs, self.bin_width, skip)

    def _repr_html_(self) -> str:
        return sbi_dash.as_html(self)

    def __repr__(self) -> str:
        return f"<Recording of {len(self.selected)} units over {self.steps * self.bin_width:g} s>"


def _as_names(names: Iterable[object]) -> list[str]:
    """A string is one name, not a name for each of its characters."""
    return [names] if isinstance(names, str) else list(map(str, names))


def _recording_of(adapted: adapters.Adapted, bin_width: float) -> Recording:
    units = (Unit.from_times(name, times) for name, times in adapted.units)
    return Recording.from_units(units, epochs=adapted.epochs, bin_width=bin_width, notes=adapted.notes)


def check_bin_width(seconds: float) -> None:
    if not 0 < seconds < math.inf:
        raise InputError(f"The bin width must be positive, not {seconds * 1000:g} ms.")
