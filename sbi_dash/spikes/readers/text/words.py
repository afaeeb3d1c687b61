"""A column of text as its distinct values and a code for each row."""

from __future__ import annotations

from secrets import randbits
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sbi_dash.jit import jit
from sbi_dash.spikes.readers.text.lines import UNDECODABLE

_SHORT = 15  # Such a text and its size fit in two 64-bit numbers.
_MASKS = (255 * np.tri(_SHORT + 1, k=-1, dtype=np.uint8)).view("<u8")  # Row n keeps the first n bytes.
_SLOT_BITS, _FEW = 17, 1 << 13


class Words(NamedTuple):
    """Row i says `values[codes[i]]`."""

    values: list[str]
    codes: NDArray[Any]


def words_of_cells(cells: list[str]) -> Words:
    known: dict[str, int] = {}
    codes = np.array([known.setdefault(cell, len(known)) for cell in cells], np.int32)
    return Words(list(known), codes)


def words_of_column(column: pa.BinaryArray) -> Words:
    values, codes = _of_few_short_texts(column) or _of_any_texts(column)
    return Words([value.decode(errors=UNDECODABLE).strip() for value in values], codes)


def _of_any_texts(column: pa.BinaryArray) -> tuple[list[bytes], NDArray[np.int32]]:
    encoded = column.dictionary_encode()
    return encoded.dictionary.to_pylist(), np.frombuffer(encoded.indices.buffers()[1], np.int32, len(column))


def _of_few_short_texts(column: pa.BinaryArray) -> tuple[list[bytes], NDArray[np.int32]] | None:
    """The usual case, as units' names, in a third of Arrow's time."""
    _, offsets, letters = column.buffers()
    if len(letters) > _SHORT * len(column):
        return None
    bounds, text = np.frombuffer(offsets, np.uint32, len(column) + 1), b"".join([letters, bytes(16)])
    pairs = np.ndarray((len(text) - 15, 2), "<u8", text, strides=(1, 8))  # The 16 bytes from each position.
    keys, codes = np.empty((_FEW, 2), np.uint64), np.empty(len(column), np.int32)
    count = _encode(bounds, pairs, np.uint64(randbits(64) | 1), keys, codes)  # Random, so no names are slow.
    if count < 0:
        return None
    return [key[: key[_SHORT]] for key in keys[:count].view("V16").ravel().tolist()], codes


@jit
def _encode(
    bounds: NDArray[np.uint32],
    pairs: NDArray[np.uint64],
    multiplier: np.uint64,
    keys: NDArray[np.uint64],
    codes: NDArray[np.int32],
) -> int:
    """A hash table. Returns the number of keys, or -1 if a text is long or there are too many."""
    slots, ends, count = np.full(1 << _SLOT_BITS, _FEW, np.uint16), bounds[1:], 0
    for row in range(len(codes)):
        start, size = bounds[row], np.uint64(ends[row] - bounds[row])
        if size > _SHORT:
            return -1
        low = pairs[start, 0] & _MASKS[size, 0]
        high = pairs[start, 1] & _MASKS[size, 1] | size << np.uint64(56)
        slot = (low * multiplier + high) * multiplier >> np.uint64(64 - _SLOT_BITS)
        while slots[slot] != _FEW and (keys[slots[slot], 0] != low or keys[slots[slot], 1] != high):
            slot = (slot + np.uint64(1)) % np.uint64(1 << _SLOT_BITS)
        if slots[slot] == _FEW:
            if count == _FEW:
                return -1
            slots[slot], keys[count, 0], keys[count, 1] = count, low, high
            count += 1
        codes[row] = slots[slot]
    return count
