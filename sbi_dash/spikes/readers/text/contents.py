"""What a column's first cells show about it, whatever it is called."""

from __future__ import annotations

import numpy as np

from sbi_dash.spikes.readers.grid import is_ascending, is_whole
from sbi_dash.spikes.readers.layouts import pair_order
from sbi_dash.spikes.readers.options import layout_question
from sbi_dash.spikes.readers.text.dialect import Dialect
from sbi_dash.spikes.readers.text.header import Header

_ROWS_TO_JUDGE = 100
_ORDERS = ("unit-time", "time-unit")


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
    judged, bare = pair_order(*values), [all(map(str.isdecimal, own)) for own in cells]
    for at, layout in enumerate(_ORDERS):
        ids, times = values[at], values[1 - at]
        if not is_whole(ids) or not all(cell[0].isdecimal() for cell in cells[at]):
            continue
        spelt_apart = bare[at] and any(dialect.decimal in cell for cell in cells[1 - at])
        if not spelt_apart and is_whole(times[~np.isnan(times)]):
            if judged == [layout] and is_ascending(times) and not is_ascending(ids):
                return used[at]
        elif 2 * len(np.unique(ids)) < len(ids) or not is_ascending(ids):
            if layout in judged:
                return used[at]
            problem = f"Column {used[1 - at] + 1} is written with decimals, but repeats as units' numbers do."
            raise layout_question(problem, *_ORDERS)
    return None
