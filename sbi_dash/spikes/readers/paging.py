"""Sorting spikes into trains as they arrive, in linear time and little more memory than the trains.

Each unit fills small pages of one shared store, and at the end its pages are moved side by side.
So a spike costs the same however many pieces and units there are.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import inline, jit
from sbi_dash.spikes.limits import check_limit

_PAGE = 256


class Piece(NamedTuple):
    """Spike i belongs to the unit `keys[codes[i]]`. A key without a spike is a silent unit."""

    keys: Sequence[Hashable]
    codes: NDArray[Any]
    times: NDArray[Any]


def trains_of(pieces: Iterable[Piece]) -> dict[Any, NDArray[np.float64]]:
    """Each key's times, in the order in which they came."""
    units: dict[Any, int] = {}
    store, owners = np.empty((0, _PAGE)), np.empty(0, np.uint32)
    places = np.empty(0, np.uint64)  # Where in the store each unit's next spike goes.
    pages = spikes = 0

    def resize(pages: int) -> None:  # In place, so nothing is held twice. No view may outlive this.
        store.resize((pages, _PAGE), refcheck=False)
        owners.resize(pages, refcheck=False)

    for keys, codes, times in pieces:
        spikes += len(times)
        check_limit("spikes", spikes)
        present = np.array([units.setdefault(key, len(units)) for key in keys], np.uint32)
        check_limit("units", len(units))
        places.resize(len(units), refcheck=False)
        if (most_pages := pages + len(times) // _PAGE + len(keys)) > len(owners):
            resize(max(most_pages, len(owners) * 17 // 16))
        codes, times = np.ascontiguousarray(codes, np.int32), np.ascontiguousarray(times, float)
        pages = _fill_pages(present, codes, times, places, store.ravel(), owners, pages)
    resize(pages)
    _reorder(store, np.argsort(owners, kind="stable"))
    room = np.bincount(owners, minlength=len(units)) * _PAGE
    starts, lengths = room.cumsum() - room, room - (-places.astype(np.intp) % _PAGE)
    return {key: store.ravel()[starts[unit] :][: lengths[unit]] for key, unit in units.items()}


@jit
def _fill_pages(
    units: NDArray[np.uint32],
    codes: NDArray[np.int32],
    times: NDArray[np.float64],
    places: NDArray[np.uint64],
    store: NDArray[np.float64],
    owners: NDArray[np.uint32],
    pages: int,
) -> int:
    """Returns how many pages are now in use. Unsigned indices are faster."""
    for spike in range(len(codes)):
        unit = units[np.uint32(codes[spike])]
        place = places[unit]
        if not place % np.uint64(_PAGE):
            place, owners[pages] = np.uint64(pages * _PAGE), unit
            pages += 1
        store[place], places[unit] = times[spike], place + np.uint64(1)
    return pages


@jit
def _reorder(pages: NDArray[np.float64], order: NDArray[np.intp]) -> None:
    """`pages[:] = pages[order]` without a second copy. It follows each cycle of the order, and uses it up."""
    spare = np.empty(_PAGE)
    for first in range(len(order)):
        if order[first] == first:
            continue
        _copy(pages[first], spare)
        place = first
        while order[place] != first:
            source = order[place]
            _copy(pages[source], pages[place])
            order[place], place = place, source
        _copy(spare, pages[place])
        order[place] = place


@inline
def _copy(source: NDArray[np.float64], target: NDArray[np.float64]) -> None:
    for slot in range(_PAGE):  # Numba's slice assignment is slower, and slow to compile.
        target[slot] = source[slot]
