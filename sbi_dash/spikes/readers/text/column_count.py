"""pandas calls columns 0, 1, 2, ... unless told otherwise, and such a header looks like a row of spikes."""

from __future__ import annotations

import numpy as np

from sbi_dash.spikes.readers.text.dialect import Dialect

_ENOUGH_ROWS, _CELLS_SEEN = 10, 50
_FAR = 10


def is_column_count(row: list[str], below: list[list[str]], dialect: Dialect) -> bool:
    names = row[1:] if row[:1] == [""] else row
    from_zero = names == [str(number) for number in range(len(names))]
    from_one = len(names) > 1 and names == [str(number + 1) for number in range(len(names))]
    if not names or not (from_zero or from_one):
        return False
    if len(names) < len(row):
        return True
    cells = (cell for other in below for cell in other[:_CELLS_SEEN])
    if len(names) > 2 and all(dialect.number(cell) in (0, 1) for cell in cells):
        return True
    if any(len(other) != len(names) for other in below):
        return False
    columns = list(zip(*below, strict=True))
    if from_zero and len(below) >= _ENOUGH_ROWS:
        return any(_is_unlike_a_count(column, dialect, len(names) == 1) for column in columns[-_CELLS_SEEN:])
    enough = len(below) >= _ENOUGH_ROWS if len(names) <= 2 else from_zero
    return enough and all(dialect.decimal in other[-1] for other in below)


def _is_unlike_a_count(column: tuple[str, ...], dialect: Dialect, alone: bool) -> bool:
    """Every number has decimals, or lies far above the count: for a lone train, by many intervals."""
    cells = list(filter(dialect.is_number, column))
    if len(cells) < _ENOUGH_ROWS:
        return False
    values = np.array(list(map(dialect.number, cells)), float)
    step = np.abs(np.diff(values)).max() if alone else 1
    return all(dialect.decimal in cell for cell in cells) or bool(values.min() > _FAR * step)
