"""How a text file parts its cells and spells its numbers."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from sbi_dash.errors import InputError
from sbi_dash.spikes.questions import Question, option_names
from sbi_dash.spikes.readers.options import DECIMAL_MARKS
from sbi_dash.spikes.readers.text.lines import COMMENT, Block
from sbi_dash.spikes.readers.vocabulary import is_time_name, names_unit_and_time
from sbi_dash.spikes.wording import shortened

SPACES = " "
MISSING = ("", "NaN", "nan", "NAN", "NA", "N/A", "n/a", "#N/A", "None", "null", "NULL", "--")
TRUTHS = {"True": 1.0, "TRUE": 1.0, "true": 1.0, "False": 0.0, "FALSE": 0.0, "false": 0.0}
_HAS_NUMBER = re.compile(r"""(^|[\s,;|"])([-+]?\.?\d[\d.eE+-]*|(?i:true|false))($|[\s,;|"])""")
_COMMA_NUMBER = re.compile(r"[-+]?\d+(\.\d{3})*,\d+([eE][-+]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,\s'’]\d{3})+(?P<fraction>\.\d+)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.\s'’]\d{3})+(?P<fraction>,\d+)?"),
}
_ENOUGH_FRACTIONS, _ENOUGH_GROUPS = 80, 3
_SEEN = 2000
_HEADER_WITHIN = 30


@dataclass(frozen=True)
class Dialect:
    """`decimal_stated` if the user chose the mark, which settles what 1,234 means."""

    delimiter: str
    decimal: str = "."
    decimal_stated: bool = False

    def split(self, line: str) -> list[str]:
        if self.delimiter == SPACES:
            line = line.replace("\t", " ").strip()
        if '"' in line:
            cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        elif self.delimiter == SPACES:
            return list(filter(None, line.split(SPACES)))
        else:
            cells = line.split(self.delimiter)
        return [cell.strip() for cell in cells]

    def rows(self, block: Block) -> Iterator[tuple[int, list[str]]]:
        """Line numbers and cells, without comments and empty rows."""
        for number, line in block.lines():
            if not COMMENT.match(line) and any(cells := self.split(line)):
                yield number, cells

    def number(self, cell: str) -> float | None:
        """NaN for a missing value, None for text."""
        if cell in MISSING:
            return math.nan
        if cell in TRUTHS:
            return TRUTHS[cell]
        if "_" in cell:  # Python would read the electrode 12_3 as 123.
            return None
        try:
            return float(cell if self.decimal == "." else cell.replace(".", "?").replace(",", "."))
        except ValueError:
            grouped = _GROUPED[self.decimal].fullmatch(cell)
        if grouped and (grouped["fraction"] or self.decimal_stated or not re.search("[.,]", cell)):
            return float(re.sub(rf"[^-\d{self.decimal}]", "", cell).replace(",", "."))
        return None

    def is_number(self, cell: str) -> bool:
        value = self.number(cell)
        return value is not None and not math.isnan(value)

    def is_text(self, cell: str) -> bool:
        return self.number(cell) is None

    def value(self, cell: str, line: int, column: int) -> float:
        """A cell that must be a finite number or empty."""
        value = self.number(cell)
        if value is not None and not math.isinf(value):
            return value
        problem = f"Line {line:,}, column {column + 1}: '{shortened(cell)}' is not a finite number."
        if re.fullmatch(r"[-+]?\d*[.,]\d+", cell):
            problem += f" The decimal mark is taken as '{self.decimal}'; {option_names('decimal')} sets it."
        raise InputError(problem)


def sniff(head: list[str], decimal: str | None, delimiter: str | None) -> Dialect:
    """Judge by the later lines with numbers in them, since titles and headers come first."""
    lines = [line[:_SEEN] for line in head if not COMMENT.match(line)]
    numeric = [line for line in lines if _HAS_NUMBER.search(line)]
    sample = numeric[len(numeric) // 3 :] or lines
    header = next((line for line in reversed(lines) if not _HAS_NUMBER.search(line)), "")
    delimiter = delimiter or _header_delimiter(lines) or _delimiter(sample, numeric, header, decimal)
    if decimal or delimiter == ",":
        marks = Dialect(delimiter, decimal or ".", decimal is not None)
        if decimal or not any('"' in line for line in sample):
            return marks
    rows = list(map(Dialect(delimiter).split, numeric))
    cells = [cell for row in rows for cell in row]
    commas = [cell for cell in cells if _COMMA_NUMBER.fullmatch(cell)]
    points = [cell for cell in cells if "." in cell and Dialect(delimiter).is_number(cell)]
    if delimiter != "," and _points_may_group(rows, points):
        raise _decimal_question(f"In {points[0]} the point may mark decimals or thousands.")
    if len(commas) <= len(points) or (points and delimiter == ","):
        return Dialect(delimiter)
    if all(_GROUPED["."].fullmatch(cell) for cell in commas):
        raise _decimal_question(f"In {commas[0]} the comma may mark decimals or thousands.")
    return Dialect(delimiter, ",")


def _points_may_group(rows: list[list[str]], points: list[str]) -> bool:
    """As in 860, 1.135, 2.660: always three digits after a point, below numbers that have none."""
    if len(points) < _ENOUGH_GROUPS or not all(map(_GROUPED[","].fullmatch, points)):
        return False
    columns = zip_longest(*rows, fillvalue="")
    return any(
        any(re.fullmatch(r"[1-9]\d{0,2}", cell) for cell in column) and any("." in cell for cell in column)
        for column in columns
    )


def _header_delimiter(lines: list[str]) -> str | None:
    """What parts `unit` from `time` parts the rows too, whatever signs the units' names have in them."""
    for line, below in pairwise(lines[:_HEADER_WITHIN]):
        for mark in "\t;,":
            if mark in below and names_unit_and_time(line.split(mark)):
                return mark
    return None


def _delimiter(sample: list[str], numeric: list[str], header: str, decimal: str | None) -> str:
    parted = [line for line in sample if not re.fullmatch(r"\s*[-+\d.eE]+\s*", line)]

    def is_usual(mark: str) -> bool:
        return 2 * sum(bool(re.search(rf"(?<![,;])[{mark}]", line)) for line in parted) >= max(len(parted), 1)

    for mark in "\t;|":
        if is_usual(mark):
            return mark
    quoted = any('",' in line or ',"' in line for line in parted)
    if is_usual(",") and (
        quoted or decimal == "." or not (decimal or _commas_are_decimal(sample, numeric, header))
    ):
        return ","
    if any(len(Dialect(SPACES).split(line)) > 1 for line in parted if _HAS_NUMBER.search(line)):
        return SPACES
    # One column, or only one that is filled: then the header may still be parted.
    return next((mark for mark in "\t;" if mark in header), "\t")


def _commas_are_decimal(sample: list[str], numeric: list[str], header: str) -> bool:
    """`12,5` is one number or two cells."""
    rows = [line.split() for line in sample if len(line) < _SEEN] or [sample[0].split()[:-1]]
    tokens = [token for row in rows for token in row if "," in token or token is row[-1]]
    if not tokens or not all(_COMMA_NUMBER.fullmatch(token) or token.isdigit() for token in tokens):
        return False
    if re.search(r",\S", header) or ("," in header and any(map(is_time_name, header.split(",")))):
        return False
    if any(map(is_time_name, header.split())) or any(re.search(r"\d,0\d", line) for line in numeric):
        return True
    if any(len(row) > 1 and row[0][-1].isdigit() and not row[0][0].isalpha() for row in rows):
        return True
    if len({token.partition(",")[2] for token in tokens}) >= _ENOUGH_FRACTIONS:
        return False  # Of this many different fractions, some would have begun with a zero.
    values = [float(token.replace(".", "").replace(",", ".")) for token in tokens]
    if all(len(row) == 1 for row in rows) and (
        values != sorted(values) or len(set(values)) < len(values) / 2
    ):
        return False
    raise _decimal_question(f"In '{shortened(sample[0])}' the comma may mark decimals or part two cells.")


def _decimal_question(problem: str) -> Question:
    return Question(f"{problem} Which is the decimal mark?", "decimal", DECIMAL_MARKS)
