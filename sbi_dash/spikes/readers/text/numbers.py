"""Text in which every cell is a number, apart from a header and the rows' names."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress
from sbi_dash.spikes.limits import LIMITS, check_limit
from sbi_dash.spikes.readers.grid import Grid, is_binary
from sbi_dash.spikes.readers.text import arrow
from sbi_dash.spikes.readers.text.dialect import SPACES, Dialect
from sbi_dash.spikes.readers.text.header import Header, filled_width
from sbi_dash.spikes.readers.text.lines import Block, TextFile

_FEW_COLUMNS = 16
_NO_DELIMITER = "\x1f"


def read_numbers(
    file: TextFile,
    dialect: Dialect,
    header: Header,
    skip: int = 0,
    named: bool = False,
    remarks: Container[int] = (),
) -> Grid:
    """Read all but the first `skip` columns and `remarks`. If `named`, the last skipped has row names."""
    blocks: list[NDArray[Any]] = []
    row_names: list[str] = []
    titles = (header.names or [])[: filled_width(header.names or [])]
    names = [name for column, name in enumerate(titles) if column >= skip and column not in remarks]
    cells, width = 0, len(names)
    for block, pieces in arrow.ahead(
        lambda block: None if named or remarks else _quickly(block, dialect, skip),
        file.blocks(header.first_line),
    ):
        for piece in pieces or _carefully(block, dialect, skip, remarks, row_names if named else None):
            cells += piece.size
            check_limit("table cells", cells)
            empty = np.isnan(piece)
            width = max(width, int(np.flatnonzero(~empty.all(axis=0)).max(initial=-1)) + 1)
            blocks.append(piece.astype(np.uint8) if is_binary(piece) and not empty.any() else piece)
        if names and width > len(names):
            line = next(n for n, row in dialect.rows(block) if filled_width(row) > len(titles))
            raise too_many_cells(line)
    grid = Grid(blocks, width, names or None, row_names or None)
    grid.aligned = dialect.delimiter != SPACES or not grid.ragged
    return grid


def read_column(path: Path, progress: Progress) -> Iterator[NDArray[Any]]:
    """The pieces of a file that has one number on each line."""
    grid = read_numbers(TextFile(path, progress), Dialect(_NO_DELIMITER), Header(None, [], 1, None, []))
    check_limit("spikes", grid.height)
    return (block[:, 0] for block in grid.blocks)


def too_many_cells(line: int) -> InputError:
    return InputError(
        f"Line {line:,} has more cells than the table has columns. "
        "Does a name or a number have the separator in it, as 1,234.5 does?"
    )


def single_spaced(data: bytes) -> bytes:
    """Lines of aligned cells, with one space between cells and none around them."""
    codes = np.frombuffer(data := data.replace(b"\t", b" "), np.uint8)
    blank = codes <= ord(" ")
    if not blank[:1].any() and not (blank[1:] & blank[:-1]).any():
        return data
    spare = (codes == ord(" ")) & np.r_[True, blank[:-1]]
    return codes[~spare].tobytes().replace(b" \n", b"\n")


def _quickly(block: Block, dialect: Dialect, skip: int) -> list[NDArray[np.float64]] | None:
    data = single_spaced(block.unix_data) if dialect.delimiter == SPACES else block.data
    if b'"' in data:
        return None
    width = data[: data.find(b"\n")].count(dialect.delimiter.encode()) + 1
    if width <= _FEW_COLUMNS and (parsed := arrow.parse(data, block.count, width, dialect, range(width))):
        pieces = [np.array(list(parsed[0].values())).T]
    else:
        pieces = _as_one_column(data if dialect.delimiter == SPACES else block.unix_data, dialect)
    # An empty row is skipped, but a row of NaN is a silent unit.
    if not pieces or any(np.isnan(piece[np.isnan(piece[:, 0])]).all(axis=1).any() for piece in pieces):
        return None
    return [piece[:, skip:] for piece in pieces]


def _as_one_column(data: bytes, dialect: Dialect) -> list[NDArray[np.float64]]:
    """With every cell on a line of its own, rows of any length are one column to Arrow."""
    codes, delimiter = np.frombuffer(data, np.uint8), dialect.delimiter.encode()
    marks = np.compress((codes == ord(delimiter)) | (codes == ord("\n")), codes)
    single = Dialect(SPACES if dialect.delimiter == SPACES else _NO_DELIMITER, dialect.decimal)
    parsed = arrow.parse(data.replace(delimiter, b"\n"), len(marks), 1, single, [0])
    if parsed is None:
        return []
    values, ends = parsed[0][0], np.r_[0, np.flatnonzero(marks == ord("\n")) + 1]
    widths = np.diff(ends)
    runs = np.r_[0, np.flatnonzero(np.diff(widths)) + 1, len(widths)]
    return [values[ends[a] : ends[b]].reshape(b - a, -1) for a, b in pairwise(runs)]


def _carefully(
    block: Block, dialect: Dialect, skip: int, remarks: Container[int], row_names: list[str] | None
) -> Iterator[NDArray[np.float64]]:
    rows = []
    for line, cells in dialect.rows(block):
        if row_names is not None and len(row_names) <= LIMITS["units"]:
            row_names.append(cells[skip - 1].rstrip(":"))
        rows.append(
            [
                dialect.value(cell, line, column)
                for column, cell in enumerate(cells[skip:], skip)
                if column not in remarks
            ]
        )
    return (np.array(list(alike), np.float64) for _, alike in groupby(rows, len))
