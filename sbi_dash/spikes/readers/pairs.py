"""A table of numbers with a row per spike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers.grid import Grid
from sbi_dash.spikes.readers.grouping import id_text, units_by_id_in_pieces
from sbi_dash.spikes.readers.options import COLUMN_PROBLEMS, LAYOUTS, ONE_UNIT, Options, layout_question
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.readers.vocabulary import time_unit_of
from sbi_dash.spikes.wording import counted, listed

PAIR_LAYOUTS = ("unit-time", "time-unit", "spikes")


def read_pairs(grid: Grid, layout: str, options: Options) -> Trains:
    if grid.width < 2:
        raise layout_question(f"The layout {layout} needs two columns, and there is one.", "columns")
    time, unit = _chosen(grid, options) if layout == "spikes" else (1, 0) if layout == "unit-time" else (0, 1)
    untimed = 0

    def pieces() -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """Each block is let go once it is grouped."""
        nonlocal untimed
        while grid.blocks:
            block = Grid([grid.blocks.pop()], grid.width)
            times = block.column(time)
            ids = np.ones(len(times)) if unit is None else block.column(unit)
            untimed += int(np.count_nonzero(np.isnan(times) & ~np.isnan(ids)))
            yield ids, times

    grid.blocks.reverse()
    trains = Trains(units_by_id_in_pieces(pieces()), LAYOUTS[layout], unnamed=unit is None)
    if layout == "spikes":
        trains.how = f"a row per spike, with times in column {time + 1}"
        trains.how += "" if unit is None else f" and units in column {unit + 1}"
    elif grid.width > 2:
        trains.notes.append("Only the first two columns are used.")
    if grid.column_names:
        trains.time_unit = time_unit_of(grid.column_names[time])
    if untimed:
        trains.notes.append(f"{counted(untimed, 'row')} without a time left out.")
    return trains


def _chosen(grid: Grid, options: Options) -> tuple[int, int | None]:
    """The columns of the times and of the units, from 0."""
    starts = enumerate(grid.blocks[0][:3].T, 1)
    choices = [Choice(str(number), f"starts with {listed(map(id_text, start))}") for number, start in starts]
    for option in COLUMN_PROBLEMS:
        answer = str(getattr(options, option))
        if answer not in (choice.value for choice in choices):
            raise Question(COLUMN_PROBLEMS[option], option, choices)
        choices = [*(choice for choice in choices if choice.value != answer), ONE_UNIT]
    unit = None if options.unit_column == ONE_UNIT.value else int(str(options.unit_column)) - 1
    return int(str(options.time_column)) - 1, unit
