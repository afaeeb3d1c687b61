"""Where a text table starts, and what its columns are called."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from sbi_dash.spikes.readers.text.column_count import is_column_count
from sbi_dash.spikes.readers.text.dialect import SPACES, Dialect
from sbi_dash.spikes.readers.text.lines import COMMENT
from sbi_dash.spikes.readers.vocabulary import is_time_name, is_time_unit, names_unit_and_time, time_unit_of
from sbi_dash.spikes.wording import counted, listed, shortened

_STATED_UNIT = re.compile(r"\W*(?:(?:spike )?times? (?:are )?in|time[ _]?units?)\W+(\w+)\W*", re.IGNORECASE)
_SPOILT_NUMBER = re.compile(r"^#[A-Z]|^(\w+ )?\d+[.,．]\d+( ?\w+)?$")
_CELLS_SEEN = 50
Row = list[str]


@dataclass
class Header:
    """The top of a table. `rows` are its first data rows, and `first_line` is where they start."""

    names: list[str] | None
    rows: list[Row]
    first_line: int
    time_unit: str | None
    notes: list[str]

    @property
    def width(self) -> int:
        return max(map(filled_width, [self.names or [], *self.rows]))

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if column < len(row) and row[column]]


def filled_width(row: Row) -> int:
    return next((index for index in range(len(row), 0, -1) if row[index - 1]), 0)


def find_header(head: list[tuple[int, str]], dialect: Dialect) -> Header:
    numbers = [number for number, line in head if not COMMENT.match(line)]
    rows = [dialect.split(line) for _, line in head if not COMMENT.match(line)]
    at = _named_header(rows, dialect)
    if at is None and not any(_has_number(row, dialect) for row in rows):
        return Header(None, [], 1, None, [])
    at = _unnamed_header(rows, dialect) if at is None else at
    start = _after_titles(rows, dialect) if at is None else at + 1
    names = None if at is None else _names(rows[at], dialect)
    if names and start < len(rows) and _is_unit_row(rows[start]):
        units = [*rows[start], *[""] * len(names)]
        names = [
            f"{name} ({unit})" if is_time_unit(unit) else name
            for name, unit in zip(names, units, strict=False)
        ]
        start += 1
    first_line = numbers[start] if start < len(rows) else head[-1][0] + 1
    above = [line for number, line in head if number < first_line]
    stated = [found[1] for line in above if (found := _STATED_UNIT.fullmatch(line))]
    header = Header(names, rows[start:], first_line, time_unit_of(" ".join(stated)), [])
    if names is None and above and COMMENT.match(above[-1]):
        header.names = _commented_names(above[-1], header, dialect)
    elif names and header.rows and all(_is_numbered(row, n, names) for n, row in enumerate(header.rows, 1)):
        header.names = ["", *names]
    if names and all(name.isdecimal() for name in names):
        header.notes.append(f"The first row ({listed(names)}) is taken as column names, not as data.")
    if titles := rows[: start if at is None else at]:
        first = shortened(" ".join(filter(None, titles[0])))
        header.notes.append(f"{counted(len(titles), 'line')} above the table skipped, from '{first}'.")
    return header


def _names(row: Row, dialect: Dialect) -> list[str]:
    """Among spaces, `time (s)` is still one name."""
    names: list[str] = []
    for cell in row:
        if dialect.delimiter == SPACES and names and cell.startswith(("(", "[")):
            names[-1] += f" {cell}"
        else:
            names.append(cell)
    return names


def _has_number(row: Row, dialect: Dialect) -> bool:
    return any(map(dialect.is_number, row))


def _is_unit_row(row: Row) -> bool:
    """Units of measurement below the names, with dashes where there is none."""
    if any(re.search(r"\d", cell) for cell in row):
        return False
    return any(map(is_time_unit, row)) or all(cell in ("", "-", "[-]", "(-)") for cell in row)


def _is_faulty_data(row: Row, below: list[Row]) -> bool:
    """A first row with a spoilt number must be reported, not passed over as a header or a title."""
    if not below or filled_width(row) > filled_width(below[0]) or filled_width(below[0]) > 2:
        return False
    recurs = row[0] and filled_width(below[0]) == 2 and any(other[0] == row[0] for other in below)
    return bool(recurs) or any(_SPOILT_NUMBER.search(cell) for cell in row)


def _is_numbered(row: Row, number: int, names: list[str]) -> bool:
    """R writes no name above its row numbers."""
    return len(row) == len(names) + 1 and row[0] == str(number) and bool(row[-1])


def _named_header(rows: list[Row], dialect: Dialect) -> int | None:
    """The first row that names both a time and a unit column, and is not prose with these words in it."""
    for index, row in enumerate(rows):
        if not names_unit_and_time(row):
            continue
        below = [other for other in rows[index + 1 : index + 3] if not _is_unit_row(other)]
        if dialect.delimiter != SPACES or not below or len(below[0]) >= len(_names(row, dialect)) - 1:
            return index
    return None


def _unnamed_header(rows: list[Row], dialect: Dialect) -> int | None:
    """The last row of words above the numbers, if it is as wide as they are."""

    def kinds(row: Row) -> list[bool]:
        return [dialect.is_text(cell) for cell in row[: min(filled_width(row), _CELLS_SEEN)]]

    found: int | None = None
    seen: list[list[bool]] = []
    for index, (row, below) in enumerate(pairwise(rows)):
        if is_column_count(row, rows[index + 1 :], dialect) and not seen:
            return index
        if _has_number(row, dialect):
            if not any(kinds(row)):
                break
            seen.append(kinds(row))
        elif _is_faulty_data(row, rows[index + 1 :]) or (_is_unit_row(row) and found == index - 1):
            break
        elif any(kinds(row)) and kinds(below) not in seen:
            spare = filled_width(_names(row, dialect)) - filled_width(below)
            numbered = spare == -1 and below[0] == "1" and filled_width(row) > 1
            if spare == 0 or numbered or (spare > 0 and dialect.delimiter != SPACES):
                found = index
    return found


def _after_titles(rows: list[Row], dialect: Dialect) -> int:
    """The first data row of a table without a header."""
    named_rows = sum(dialect.is_text(row[0]) for row in rows[len(rows) // 2 :]) > len(rows) // 4
    for index, row in enumerate(rows):
        if _is_faulty_data(row, rows[index + 1 :]):
            return index
        count = sum(map(dialect.is_number, row[:_CELLS_SEEN]))
        texts = sum(map(dialect.is_text, row[:_CELLS_SEEN]))
        if count and (not dialect.is_text(row[0]) or count > texts or (named_rows and texts <= 2)):
            return index
    return next((index for index, row in enumerate(rows) if _has_number(row, dialect)), 0)


def _commented_names(line: str, header: Header, dialect: Dialect) -> list[str] | None:
    """`np.savetxt` writes its header as a comment."""
    text = line.lstrip("#%/ ")
    for parted in (dialect, Dialect(","), Dialect(SPACES)):
        names = _names(parted.split(text), parted)
        is_prose = not any(map(is_time_name, names)) and (parted.delimiter == SPACES or len(names) == 1)
        if len(names) == header.width and not _has_number(names, dialect) and not is_prose:
            return names
    return None
