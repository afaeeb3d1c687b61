"""A table of numbers, from text or an array, whose meaning is not known yet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.cached import cached_property

_START = 1000


@dataclass(eq=False)
class Grid:
    """Rows of numbers in blocks of one width each, so that ragged rows need no padding.

    Attributes
    ----------
    blocks
        2-D arrays, NaN where a cell is empty.
    aligned
        False if short rows do not say which of their cells are missing, as in text parted by spaces.
    order_as_written
        Of two columns of text, the layout in which the only one with decimal marks holds the times.
    """

    blocks: list[NDArray[Any]]
    width: int
    column_names: list[str] | None = None
    row_names: list[str] | None = None
    aligned: bool = True
    order_as_written: str | None = None

    @cached_property
    def height(self) -> int:
        return sum(map(len, self.blocks))

    @cached_property
    def ragged(self) -> bool:
        return any(block.shape[1] < self.width for block in self.blocks)

    def top(self, rows: int) -> Grid:
        """The first blocks, with at least this many rows if there are as many."""
        enough = int(np.searchsorted(np.cumsum([len(block) for block in self.blocks]), rows)) + 1
        return Grid(self.blocks[:enough], self.width)

    def rows(self) -> Iterator[NDArray[Any]]:
        return (row[: self.width] for block in self.blocks for row in block)

    def columns(self) -> Iterator[NDArray[Any]]:
        return map(self.column, range(self.width))

    def column(self, index: int, step: int = 1) -> NDArray[Any]:
        pieces = [
            block[::step, index] if index < block.shape[1] else np.full(len(block[::step]), np.nan)
            for block in self.blocks
        ]
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


def is_numeric(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "biuf"


def is_binary(values: NDArray[Any]) -> bool:
    """Only 0, 1 and empty cells. Looks at a slice at a time, and stops at the first other value."""
    step = max((1 << 14) // max(values[:1].size, 1), 1)
    slices = (values[start : start + step] for start in range(0, len(values), step))
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in slices)


def is_whole(values: NDArray[Any]) -> bool:
    return values.dtype.kind != "f" or bool((values == np.rint(values)).all())


def is_ascending(values: NDArray[Any]) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def rises(vector: NDArray[Any]) -> bool:
    """Whether it starts as a train does."""
    times = unpadded(vector[:_START])
    return is_ascending(times) and 2 * len(np.unique(times)) >= len(times)


def unpadded(values: NDArray[Any]) -> NDArray[Any]:
    """Without empty cells, and without the zeros, -1 or -999 that fill a short train up."""
    if empties := np.count_nonzero(empty := np.isnan(values)):
        values = values[:-empties] if empty[-empties:].all() else values[~empty]
    if len(values) > 1 and values[-1] in (0, -1, -99, -999, -9999):
        real = np.flatnonzero(values != values[-1])
        if not len(real):
            return values[:0]
        if values[real[-1]] > values[-1]:
            return values[: real[-1] + 1]
    return values
