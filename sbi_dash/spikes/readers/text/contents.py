"""What a column's first cells show about it, whatever it is called."""

from __future__ import annotations

import numpy as np

from sbi_dash.spikes.readers.grid import is_ascending, is_whole, unpadded
from sbi_dash.spikes.readers.layouts import pair_order
from sbi_dash.spikes.readers.text.dialect import Dialect
from sbi_dash.spikes.readers.text.header import Header

_ROWS_TO_JUDGE = 100


def is_text_column(header: Header, dialect: Dialect, column: int) -> bool:
    cells = header.cells(column)
    return 2 * sum(map(dialect.is_text, cells)) > len(cells)


def is_clock(cells: list[str], dialect: Dialect) -> bool:
    """Whether many times follow each other at one pace, as samples of a signal do."""
    steps = np.diff([dialect.number(cell) or 0 for cell in cells])
    return len(cells) >= _ROWS_TO_JUDGE and steps[0] > 0 and np.allclose(steps, steps[0], rtol=0.01, atol=0)


def id_column(header: Header, dialect: Dialect, used: list[int]) -> int | None:
    """Which of two columns plainly holds units' numbers. Seeing this early spares holding the table."""
    cells = [header.cells(column) for column in used]
    if len(used) != 2 or not _ROWS_TO_JUDGE <= len(cells[0]) == len(cells[1]):
        return None
    values = [np.array(list(map(dialect.number, own)), float) for own in cells]
    if len(layouts := pair_order(*values)) != 1:
        return None
    at = int(layouts[0] == "time-unit")
    ids, times, in_order = values[at], values[1 - at], is_ascending(unpadded(values[at]))
    if is_whole(times[~np.isnan(times)]):
        plain = is_ascending(times) and not in_order
    else:
        plain = 2 * len(np.unique(ids)) < len(ids) or not in_order
    return used[at] if plain and all(cell[0].isdecimal() for cell in cells[at]) else None


def order_as_written(header: Header, dialect: Dialect) -> str | None:
    """The layout that `3,12.0` suggests. It is no proof, since pandas may write the ids with decimals."""
    first, second = (any(dialect.decimal in cell for cell in header.cells(column)) for column in (0, 1))
    return None if first == second else "unit-time" if second else "time-unit"
