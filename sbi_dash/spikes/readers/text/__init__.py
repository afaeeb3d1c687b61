"""Delimited text of every layout."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.spikes.rasters import spike_bins
from sbi_dash.spikes.readers.grid import Grid
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.tables import read_grid
from sbi_dash.spikes.readers.text.contents import is_text_column, order_as_written
from sbi_dash.spikes.readers.text.dialect import Dialect, sniff
from sbi_dash.spikes.readers.text.header import Header, find_header
from sbi_dash.spikes.readers.text.lines import COMMENT, TextFile
from sbi_dash.spikes.readers.text.numbers import read_numbers
from sbi_dash.spikes.readers.text.roles import find_roles
from sbi_dash.spikes.readers.text.spike_list import read_spike_list
from sbi_dash.spikes.readers.trains import Trains, units_from
from sbi_dash.spikes.readers.vocabulary import is_time_name, time_unit_of, unit_name_rank
from sbi_dash.spikes.wording import listed, shortened

# NEST 2 writes no header. It names a file after the device, its id and the thread.
_NEST_2 = re.compile(r".+-\d+-\d+\.gdf", re.IGNORECASE)
_LIST = re.compile(r"^\s*[{\[]\s*$|\[\s*\d+\.\d*,?\s*\d+\.\d")


def read_text(path: Path, options: Options, delimiter: str | None = None) -> Trains:
    file = TextFile(path, options.progress)
    head = file.head()
    _refuse_lists([(number, line) for number, line in head if not COMMENT.match(line)])
    dialect = sniff([line for _, line in head], options.decimal, delimiter)
    header = find_header(head, dialect)
    if _NEST_2.fullmatch(path.name) and header.names is None and header.width in (0, 2):
        header.names = ["sender", "time_ms"]
    if not header.rows and not header.names:
        return _without_numbers([(number, line) for number, line in head if not COMMENT.match(line)])
    roles = find_roles(header, dialect, options)
    if roles:
        trains = read_spike_list(file, dialect, header, roles)
    else:
        trains = _read_table(file, dialect, header, options)
    trains.time_unit = trains.time_unit or header.time_unit
    trains.notes = header.notes + trains.notes
    return trains


def _refuse_lists(lines: list[tuple[int, str]]) -> None:
    found = [number for number, line in lines if _LIST.search(line)]
    if found and (2 * len(found) >= len(lines) or lines[0][1].strip() in ("{", "[")):
        raise InputError(
            f"Line {found[0]} holds a list in brackets, as in JSON or Python, which is not read. "
            "Save a table with a row per spike and the columns unit and time_s."
        )


def _without_numbers(lines: list[tuple[int, str]]) -> Trains:
    """Among files of one unit each, an empty one or a bare header is a silent unit."""
    if len(lines) > 1 or any(re.search(r"\d[.,:]", line) for _, line in lines):
        number, line = lines[-1]
        raise InputError(f"No column holds plain numbers. Line {number}, for one, is '{shortened(line)}'.")
    return Trains(units_from([("", [])]), "a unit without spikes", unnamed=True)


def _read_table(file: TextFile, dialect: Dialect, header: Header, options: Options) -> Trains:
    names = header.names or []
    first = next(c for c in range(header.width) if header.cells(c) or (c < len(names) and names[c]))
    title = names[first] if first < len(names) else None
    named = is_text_column(header, dialect, first) or (title is not None and unit_name_rank(title) == 0)
    # pandas and R put row numbers under an empty name.
    numbered = title is not None and re.fullmatch(r"|Unnamed: 0|index", title) is not None
    if title and not (named or numbered or is_time_name(title)) and _counts_rows(header.cells(first)):
        numbered = True
        header.notes.append(f"Column {shortened(title)} numbers the rows, and is not read as a unit.")
    remarks = [c for c in range(first + 1, len(names)) if names[c] and is_text_column(header, dialect, c)]
    if remarks:
        header.notes.append(f"Columns of text are not read: {listed(names[c] for c in remarks)}.")
    grid = read_numbers(file, dialect, header, first + (named or numbered), named, remarks)
    if not grid.blocks or not grid.width:
        return _without_numbers([])
    if (
        title
        and is_time_name(title)
        and len(title) > 2
        and grid.width > 1
        and options.layout in (None, "raster-columns")
        and not is_time_name(names[first + 1])
    ):
        return _read_timed_raster(grid)
    grid.order_as_written = order_as_written(header, dialect) if header.width == grid.width == 2 else None
    return read_grid(grid, options if options.layout else replace(options, time_column=None))


def _counts_rows(cells: list[str]) -> bool:
    return len(cells) >= 10 and any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _read_timed_raster(grid: Grid) -> Trains:
    """A 0/1 matrix whose first column is the time of each row."""
    (title, *names), (times, *counts) = grid.column_names or [], grid.columns()
    units = units_from((name, times[spike_bins(column)]) for name, column in zip(names, counts, strict=True))
    trains = Trains(units, "a 0/1 matrix with a column of times and a column per unit", time_unit_of(title))
    if len(times) > 1 and (np.diff(times) > 0).all():
        trains.epochs = [float(times[0]), 2 * float(times[-1]) - float(times[-2])]
    return trains
