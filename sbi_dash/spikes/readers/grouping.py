"""From a list of spikes, each with its unit, to a train per unit."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.jit import jit
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.recording import Unit

_SPIKES_AT_ONCE = 1 << 18


class Grouper:
    """Collects spikes piece by piece, at 10 bytes each, then sorts them into trains in linear time."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {}
        self._pieces: list[tuple[NDArray[np.uint16], NDArray[np.float64]]] = []
        self._spikes = 0

    def add(self, keys: Sequence[Hashable], codes: NDArray[Any], times: NDArray[Any]) -> None:
        """Spike i belongs to the unit `keys[codes[i]]`. A key without a spike is a silent unit."""
        numbers = [self._numbers.setdefault(key, len(self._numbers)) for key in keys]
        self._spikes += len(times)
        check_limit("units", len(self._numbers))
        check_limit("spikes", self._spikes)
        self._pieces.append((np.array(numbers, np.uint16)[codes], np.ascontiguousarray(times, np.float64)))

    def trains(self) -> dict[Any, NDArray[np.float64]]:
        counts = np.zeros(len(self._numbers), np.int64)
        for numbers, _ in self._pieces:
            counts += np.bincount(numbers, minlength=len(counts))
        ends = np.cumsum(counts)
        grouped, cursors = np.empty(self._spikes), ends - counts
        self._pieces.reverse()
        while self._pieces:
            _scatter(*self._pieces.pop(), cursors, grouped)
        return dict(zip(self._numbers, np.split(grouped, ends)[:-1], strict=True))


def units_by_id(ids: NDArray[Any], times: NDArray[Any]) -> list[Unit]:
    """Group two equally long vectors. A row with an id and no time declares a silent unit."""
    if len(ids) != len(times):
        raise InputError(f"There are {len(times):,} spike times but {len(ids):,} unit ids.")
    return units_by_id_in_pieces([(ids, times)])


def units_by_id_in_pieces(pieces: Iterable[tuple[NDArray[Any], NDArray[Any]]]) -> list[Unit]:
    grouper = Grouper()
    slices = (
        (ids[start : start + _SPIKES_AT_ONCE], times[start : start + _SPIKES_AT_ONCE])
        for ids, times in pieces
        for start in range(0, len(ids), _SPIKES_AT_ONCE)
    )
    for some_ids, some_times in slices:
        timed = ~np.isnan(some_times)
        if some_ids.dtype.kind == "f" and (nameless := np.isnan(some_ids)).any():
            if (nameless & timed).any():
                raise InputError(f"The spike at {some_times[nameless & timed][0]:g} has no unit.")
            some_ids, some_times, timed = some_ids[~nameless], some_times[~nameless], timed[~nameless]
        keys = np.unique(some_ids)
        grouper.add(keys.tolist(), np.searchsorted(keys, some_ids[timed]), some_times[timed])
    return [Unit.from_times(id_text(key), train) for key, train in grouper.trains().items()]


def id_text(value: object) -> str:
    """Unit 3 is called 3, also where it is stored as 3.0 or as bytes."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


@jit
def _scatter(
    numbers: NDArray[np.uint16],
    times: NDArray[np.float64],
    cursors: NDArray[np.int64],
    grouped: NDArray[np.float64],
) -> None:
    for spike in range(len(times)):
        grouped[cursors[numbers[spike]]] = times[spike]
        cursors[numbers[spike]] += 1
