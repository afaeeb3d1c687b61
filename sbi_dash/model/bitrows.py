"""Column sums of chosen rows of a bit matrix: where most of a simulation's time goes.

Rows are added with carry-save adders into eight bit planes, plane k holding bit k of every column's
count. That takes two logic instructions a row for a whole vector of columns (five without AVX-512), with
no branch or scattered write. Transposing the planes then gives one byte per column.

The transposition is cheap because it leaves bytes where they are: within each block of 128 bytes, the
count for bit b of byte j lands at position 128·b + j. `pack` and `unpack` use that order for columns.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import inline, jit
from sbi_dash.model.simd import HAS_AVX512, convert, item, load, majority, store, view

BLOCK_BYTES = 128
BLOCK_BITS = 8 * BLOCK_BYTES
ROWS_AT_ONCE = 16
SAFE_BATCH = 240
"""So many rows cannot overflow eight planes."""

_WORDS = 16 if HAS_AVX512 else 8  # More would push the planes out of the registers.
_BYTES = 8 * _WORDS
# The shift and mask of each round of the transposition. Numba would compile it anew for each plain integer.
_BITS = np.uint64(1), np.uint64(0x5555555555555555)
_PAIRS = np.uint64(2), np.uint64(0x3333333333333333)
_NIBBLES = np.uint64(4), np.uint64(0x0F0F0F0F0F0F0F0F)


def row_bytes(columns: int) -> int:
    return -(-columns // BLOCK_BITS) * BLOCK_BYTES


def pack(rows: NDArray[np.bool_]) -> NDArray[np.uint8]:
    padded = np.pad(rows, [(0, 0), (0, -rows.shape[1] % BLOCK_BITS)])
    blocks = padded.reshape(len(rows), -1, 8, BLOCK_BYTES)
    return np.packbits(blocks, axis=2, bitorder="little").reshape(len(rows), -1)


def unpack(rows: NDArray[np.uint8], columns: int) -> NDArray[np.bool_]:
    blocks = rows.reshape(len(rows), rows.shape[1] // BLOCK_BYTES, 1, BLOCK_BYTES)
    bits = np.unpackbits(blocks, axis=2, bitorder="little")
    return bits.reshape(len(rows), 8 * rows.shape[1])[:, :columns].view(np.bool_)


def columns_by_place(columns: int) -> NDArray[np.uint16]:
    """The column at each place 8·byte + bit of a row."""
    order = np.arange(8 * row_bytes(columns), dtype=np.uint16)
    return order.reshape(-1, 8, BLOCK_BYTES).transpose(0, 2, 1).ravel()


@inline
def locate(column: int) -> tuple[int, int]:
    """A column's byte within its row, and its bit within that byte."""
    return (column >> 10 << 7) | (column & 127), (column >> 7) & 7


@inline
def column_at(byte: int, bit: int) -> int:
    """The inverse of `locate`."""
    return (byte >> 7 << 10) | (bit << 7) | (byte & 127)


@inline
def _add(a: Any, b: Any, c: Any) -> Any:
    """The sum bit and the carry of three bits."""
    return a ^ b ^ c, majority(a, b, c)


@inline
def _add_four(ones: Any, twos: Any, rows: Any, byte: int, chosen: Any, k: int) -> Any:
    stride = rows.shape[1]
    a = view(load(rows, byte + stride * item(chosen, k), _BYTES), np.uint64)
    b = view(load(rows, byte + stride * item(chosen, k + 1), _BYTES), np.uint64)
    c = view(load(rows, byte + stride * item(chosen, k + 2), _BYTES), np.uint64)
    d = view(load(rows, byte + stride * item(chosen, k + 3), _BYTES), np.uint64)
    ones, first = _add(ones, a, b)
    ones, second = _add(ones, c, d)
    twos, fours = _add(twos, first, second)
    return ones, twos, fours


@inline
def _transpose(a: Any, b: Any, c: Any, d: Any, unit: Any) -> Any:
    """One round of an 8 × 8 bit transposition, on the pairs (a, b) and (c, d)."""
    shift, mask = unit
    first, second = ((a >> shift) ^ b) & mask, ((c >> shift) ^ d) & mask
    return a ^ (first << shift), b ^ first, c ^ (second << shift), d ^ second


@inline
def _write(counts: Any, start: int, plane: Any, accumulate: bool) -> None:
    widened = convert(view(plane, np.uint8), np.uint16)
    store(counts, start, widened + load(counts, start, _BYTES) if accumulate else widened)


@jit
def sum_rows(
    rows: NDArray[np.uint8], chosen: NDArray[np.uint16], count: int, batch: int, counts: NDArray[np.uint16]
) -> None:
    """Overwrite `counts` with the column sums of `rows[chosen[:count]]`.

    The last row must be all zeros: it pads `chosen`, which needs ROWS_AT_ONCE spare places. No column
    may sum to more than 255 over `batch` rows, and `batch` is a multiple of ROWS_AT_ONCE.
    """
    store(chosen, count, (load(chosen, 0, ROWS_AT_ONCE) & 0) + (len(rows) - 1))
    first = 0
    while first == 0 or first < count:
        for byte in range(0, rows.shape[1], _BYTES):
            p0 = p1 = p2 = p3 = p4 = p5 = p6 = p7 = view(load(rows, 0, _BYTES), np.uint64) & 0
            for k in range(first, min(first + batch, count), ROWS_AT_ONCE):
                p0, p1, a = _add_four(p0, p1, rows, byte, chosen, k)
                p0, p1, b = _add_four(p0, p1, rows, byte, chosen, k + 4)
                p2, eights = _add(p2, a, b)
                p0, p1, a = _add_four(p0, p1, rows, byte, chosen, k + 8)
                p0, p1, b = _add_four(p0, p1, rows, byte, chosen, k + 12)
                p2, carry = _add(p2, a, b)
                p3, carry = _add(p3, eights, carry)
                p4, carry = p4 ^ carry, p4 & carry
                p5, carry = p5 ^ carry, p5 & carry
                p6, p7 = p6 ^ carry, p7 ^ (p6 & carry)
            p0, p1, p2, p3 = _transpose(p0, p1, p2, p3, _BITS)
            p4, p5, p6, p7 = _transpose(p4, p5, p6, p7, _BITS)
            p0, p2, p1, p3 = _transpose(p0, p2, p1, p3, _PAIRS)
            p4, p6, p5, p7 = _transpose(p4, p6, p5, p7, _PAIRS)
            p0, p4, p1, p5 = _transpose(p0, p4, p1, p5, _NIBBLES)
            p2, p6, p3, p7 = _transpose(p2, p6, p3, p7, _NIBBLES)
            start, more = column_at(byte, np.int64(0)), first > 0
            _write(counts, start, p0, more)
            _write(counts, start + BLOCK_BYTES, p1, more)
            _write(counts, start + BLOCK_BYTES * 2, p2, more)
            _write(counts, start + BLOCK_BYTES * 3, p3, more)
            _write(counts, start + BLOCK_BYTES * 4, p4, more)
            _write(counts, start + BLOCK_BYTES * 5, p5, more)
            _write(counts, start + BLOCK_BYTES * 6, p6, more)
            _write(counts, start + BLOCK_BYTES * 7, p7, more)
        first += batch


def column_sums(rows: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The sums over all rows, of which there are under 65,536, the last being all zeros."""
    counts = np.empty(8 * rows.shape[1], np.uint16)
    sum_rows(rows, np.arange(len(rows) + ROWS_AT_ONCE, dtype=np.uint16), len(rows) - 1, SAFE_BATCH, counts)
    return counts
