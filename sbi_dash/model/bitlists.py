"""Bits as lists of positions: who fired in a step, when a neuron fired, and whom it reaches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import inline, jit
from sbi_dash.model.simd import HAS_COMPRESS, as_integer, compress, count_ones, item, load, store, view

LANES = 16
"""Bits are listed so many at a time."""
SPARE = 64
"""Lists are read and written in whole vectors, so they need so many places after their end."""

_SET_BITS = np.array(
    [sorted(range(8), key=lambda bit: not byte >> bit & 1) for byte in range(256)], np.uint16
)  # Row x starts with the positions of the ones in x.
_FIRST = np.arange(LANES, dtype=np.uint16) if HAS_COMPRESS else np.zeros(8, np.uint16)
_WIDTH = len(_FIRST)
_LISTS_AT_ONCE = 32  # Few enough to stay in the fastest cache.


@inline
def first_place() -> Any:
    """What `append` takes as the place of bit 0."""
    return load(_FIRST, 0, _WIDTH)


@inline
def append(positions: Any, end: int, mask: Any, place: Any) -> tuple[int, Any]:
    """Add a mask's ones to the list `positions[:end]`, and give the new end and the next mask's place.

    There is no branch: whole vectors are written, and the next call writes over what was not a one.
    Callers pass `np.int64(end)`, or Numba would compile this once more for the first value, a plain 0.
    """
    bits = as_integer(mask)
    if HAS_COMPRESS:
        store(positions, end, compress(place, mask))
    else:
        low, high = bits & 255, bits >> 8
        store(positions, end, load(_SET_BITS, 8 * low, 8) + place)
        store(positions, end + count_ones(low), load(_SET_BITS, 8 * high, 8) + (place + 8))
    return end + count_ones(bits), place + LANES


@jit
def list_rows(rows: NDArray[np.uint8], starts: NDArray[np.int64], positions: NDArray[np.uint16]) -> None:
    """List the ones of each row j in `positions[starts[j] : starts[j + 1]]`."""
    end = 0
    for j in range(len(rows)):
        place = first_place()
        for byte in range(j * rows.shape[1], (j + 1) * rows.shape[1], 2):
            end, place = append(positions, np.int64(end), view(load(rows, byte, 2), np.bool_), place)
        starts[j + 1] = end


@inline
def sum_lists(lists: Any, chosen: Any, count: int, counts: Any) -> None:
    """Overwrite `counts` with how often each position occurs in the lists `chosen[:count]`.

    `lists` is (starts, targets, joined). The chosen ones are first copied into `joined`, as one long loop
    is faster than many short ones.
    """
    starts, targets, joined = lists
    for i in range(0, len(counts), SPARE):
        store(counts, i, load(counts, i, SPARE) & 0)
    for group in range(0, count, _LISTS_AT_ONCE):
        end = 0
        for k in range(group, min(group + _LISTS_AT_ONCE, count)):
            first = item(starts, item(chosen, k))
            size = item(starts, item(chosen, k) + 1) - first
            for i in range(0, size, SPARE):
                store(joined, end + i, load(targets, first + i, SPARE))
            end += size
        for k in range(end):
            counts[np.uint64(item(joined, k))] += 1
