"""From a list of spikes, each with its unit, to a train per unit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.readers.grid import is_whole
from sbi_dash.spikes.readers.paging import Piece, trains_of
from sbi_dash.spikes.recording import Unit

_SPIKES_AT_ONCE = 1 << 18
_SMALL_IDS = 1 << 16


def units_by_id(ids: NDArray[Any], times: NDArray[Any]) -> list[Unit]:
    """Group two equally long vectors. A row with an id and no time declares a silent unit."""
    if len(ids) != len(times):
        raise InputError(f"There are {len(times):,} spike times but {len(ids):,} unit ids.")
    return units_by_id_in_pieces([(ids, times)])


def units_by_id_in_pieces(pieces: Iterable[tuple[NDArray[Any], NDArray[Any]]]) -> list[Unit]:
    trains = trains_of(
        _piece(ids[start : start + _SPIKES_AT_ONCE], times[start : start + _SPIKES_AT_ONCE])
        for ids, times in pieces
        for start in range(0, len(ids), _SPIKES_AT_ONCE)
    )
    return [Unit.from_times(id_text(key), train, copy=False) for key, train in trains.items()]


def _piece(ids: NDArray[Any], times: NDArray[Any]) -> Piece:
    if ids.dtype.kind == "f" and (nameless := np.isnan(ids)).any():
        if len(orphans := times[nameless & ~np.isnan(times)]):
            raise InputError(f"The spike at {orphans[0]:g} has no unit.")
        ids, times = ids[~nameless], times[~nameless]
    keys, codes = encoded(ids)
    if (untimed := np.isnan(times)).any():
        codes, times = codes[~untimed], times[~untimed]
    return Piece(keys.tolist(), codes, times)


def encoded(ids: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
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
