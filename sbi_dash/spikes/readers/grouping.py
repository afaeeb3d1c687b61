"""From a list of spikes, each with its unit, to a train per unit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.jit import jit
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.grid import is_whole
from sbi_dash.spikes.recording import Unit

_SPIKES_AT_ONCE = 1 << 18
_SMALL_IDS = 1 << 16


class Grouper:
    """Sorts spikes into trains piece by piece, in linear time and little more memory than the trains."""

    def __init__(self) -> None:
        self._trains: defaultdict[Any, bytearray] = defaultdict(bytearray)
        self._spikes = 0

    def add(self, keys: Sequence[Hashable], codes: NDArray[Any], times: NDArray[Any]) -> None:
        """Spike i belongs to the unit `keys[codes[i]]`. A key without a spike is a silent unit."""
        self._spikes += len(times)
        check_limit("spikes", self._spikes)
        check_limit("units", len(keys))
        grouped, ends = np.empty(len(times)), np.zeros(len(keys), np.uint64)
        _sort_by_code(
            np.ascontiguousarray(codes, np.int32), np.ascontiguousarray(times, float), grouped, ends
        )
        data, start = grouped.data, 0
        for key, end in zip(keys, ends.tolist(), strict=True):
            self._trains[key] += data[start:end]
            start = end
        check_limit("units", len(self._trains))

    def __len__(self) -> int:
        return len(self._trains)

    def trains(self) -> dict[Any, NDArray[np.float64]]:
        return {key: np.frombuffer(data) for key, data in self._trains.items()}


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
        if some_ids.dtype.kind == "f" and (nameless := np.isnan(some_ids)).any():
            if len(orphans := some_times[nameless & ~np.isnan(some_times)]):
                raise InputError(f"The spike at {orphans[0]:g} has no unit.")
            some_ids, some_times = some_ids[~nameless], some_times[~nameless]
        keys, codes = _encoded(some_ids)
        if (untimed := np.isnan(some_times)).any():
            codes, some_times = codes[~untimed], some_times[~untimed]
        grouper.add(keys.tolist(), codes, some_times)
    return [Unit.from_times(id_text(key), train, copy=False) for key, train in grouper.trains().items()]


def _encoded(ids: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct ids, and each id's place among them. The usual small whole numbers need no sorting."""
    if ids.dtype.kind in "iuf" and len(ids) and ids.min() >= 0 and ids.max() < _SMALL_IDS and is_whole(ids):
        whole = ids.astype(np.intp)
        present = np.bincount(whole) > 0
        return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[whole]
    keys = np.unique(ids)
    return keys, np.searchsorted(keys, ids)


def id_text(value: object) -> str:
    """Unit 3 is called 3, also where it is stored as 3.0 or as bytes."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


@jit
def _sort_by_code(
    codes: NDArray[np.int32],
    times: NDArray[np.float64],
    grouped: NDArray[np.float64],
    ends: NDArray[np.uint64],
) -> None:
    """A counting sort, which leaves in `ends` where each code's times end. Unsigned indices are faster."""
    one, start = np.uint64(1), np.uint64(0)
    for spike in range(len(codes)):
        ends[np.uint32(codes[spike])] += one
    for code in range(len(ends)):
        ends[code], start = start, start + ends[code]
    for spike in range(len(codes)):
        owner = np.uint32(codes[spike])
        place = ends[owner]
        grouped[place], ends[owner] = times[spike], place + one
