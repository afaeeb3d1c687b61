"""The spike container."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from natsort import natsorted
from numpy.typing import ArrayLike, NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.binning import STEP_SECONDS, bin_edges, summarise_trains
from sbi_dash.spikes.statistics import TrainStatistics, warm_up_steps


@dataclass(frozen=True, eq=False)
class Unit:
    """One spike train: sorted float64 seconds, with every spike that the source holds."""

    name: str
    times: NDArray[np.float64]
    label: str = ""
    selected: bool = True

    @classmethod
    def from_times(cls, name: object, times: ArrayLike, *, label: str = "", selected: bool = True) -> Unit:
        """Check, copy and sort spike times in seconds."""
        try:
            seconds = np.array(times, dtype=np.float64).ravel()
        except (TypeError, ValueError) as error:
            raise InputError(f"The spike times of unit {name} are not numbers: {error}") from None
        if not np.isfinite(seconds).all():
            raise InputError(f"Unit {name} has a spike time that is NaN or infinite.")
        if (seconds[1:] < seconds[:-1]).any():
            seconds.sort()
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
        if not 0 < self.bin_width < math.inf:
            raise InputError(f"The bin width must be positive, not {self.bin_width}.")
        if len({unit.name for unit in self.units}) < len(self.units):
            raise InputError("Two units have the same name.")

    @classmethod
    def from_units(
        cls,
        units: Iterable[Unit],
        *,
        epochs: ArrayLike = ((-math.inf, math.inf),),
        bin_width: float = STEP_SECONDS,
        notes: Iterable[str] = (),
    ) -> Recording:
        """Put units in natural order (u2 before u10) and join overlapping epochs."""
        ordered = tuple(natsorted(units, key=lambda unit: unit.name))
        return cls(ordered, _disjoint(epochs), bin_width, tuple(notes))

    @classmethod
    def from_times(
        cls,
        times: Mapping[Any, ArrayLike],
        *,
        start: float | None = None,
        stop: float | None = None,
        epochs: ArrayLike = ((-math.inf, math.inf),),
        bin_width: float = STEP_SECONDS,
    ) -> Recording:
        """Make a recording from each unit's spike times. Everything is in seconds."""
        units = (Unit.from_times(name, train) for name, train in times.items())
        return cls.from_units(units, epochs=epochs, bin_width=bin_width).between(start, stop)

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

    def select(self, names: Iterable[str]) -> Recording:
        """Select these units and no others."""
        wanted = set(map(str, names))
        if unknown := wanted - {unit.name for unit in self.units}:
            raise InputError(f"There is no unit named {min(unknown)}.")
        units = tuple(replace(unit, selected=unit.name in wanted) for unit in self.units)
        return replace(self, units=units)

    def between(self, start: float | None = None, stop: float | None = None) -> Recording:
        """Keep what was observed in [start, stop), in seconds."""
        bounds = _disjoint([-math.inf if start is None else start, math.inf if stop is None else stop])[0]
        return self._observed(np.clip(self.stated_epochs, *bounds))

    def excluding(self, epochs: ArrayLike) -> Recording:
        """Leave out these (start, stop) pairs, in seconds. No interval is counted across one."""
        kept = np.r_[-math.inf, _disjoint(epochs).ravel(), math.inf].reshape(-1, 2)
        return self._observed(np.concatenate([np.clip(self.stated_epochs, *bounds) for bounds in kept]))

    def with_bin_width(self, seconds: float) -> Recording:
        return replace(self, bin_width=seconds)

    def _observed(self, epochs: NDArray[np.float64]) -> Recording:
        return replace(self, stated_epochs=epochs[epochs[:, 0] < epochs[:, 1]])

    def _summarise(self, skip: int) -> TrainStatistics:
        return summarise_trains([unit.times for unit in self.selected], self.epochs, self.bin_width, skip)

    def __repr__(self) -> str:
        return f"<Recording of {len(self.selected)} units over {self.steps * self.bin_width:g} s>"


def _disjoint(epochs: ArrayLike) -> NDArray[np.float64]:
    joined: list[list[float]] = []
    for start, stop in sorted(np.asarray(epochs, dtype=np.float64).reshape(-1, 2).tolist()):
        if not start < stop:
            raise InputError(f"The start ({start:g} s) must come before the stop ({stop:g} s).")
        if joined and start <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], stop)
        else:
            joined.append([start, stop])
    return np.array(joined).reshape(-1, 2)
