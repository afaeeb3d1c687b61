"""Excel workbooks. A sheet is written out as text, so that it is read by the same rules."""

from __future__ import annotations

import csv
import re
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers.blame import reading
from sbi_dash.spikes.readers.grouping import id_text
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.text import read_text
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.wording import counted, listed, shortened

EVERY_SHEET = "*"
_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["']""")


def read_workbook(path: Path, options: Options) -> Trains:
    if zipfile.is_zipfile(path):
        _check_size(path)
    with path.open("rb") as file, reading("the Excel workbook in it"):
        book = CalamineWorkbook.from_filelike(file)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    filled = {name: sheet for name, sheet in sheets.items() if sheet.height and _has_numbers(sheet)}
    if not filled:
        raise InputError("No sheet of the workbook has numbers in it.")
    if options.variable == EVERY_SHEET:
        return _read_sheet_per_unit(filled, options)
    name = options.variable or (next(iter(filled)) if len(filled) == 1 else None)
    if name not in filled:
        choices = [Choice(name, counted(sheet.height, "row")) for name, sheet in filled.items()]
        problem = f"There is no sheet {name} with numbers." if name else "Several sheets have numbers."
        raise Question(problem, "variable", [*choices, Choice(EVERY_SHEET, "each sheet is one unit")])
    trains = _read_sheet(filled[name], options)
    trains.how += f" (sheet {shortened(name)})"
    return trains


def _has_numbers(sheet: CalamineSheet) -> bool:
    cells = (str(cell) for row in sheet.iter_rows() for cell in row)
    return any(re.fullmatch(r"[-+\d.,eE ]*\d ?", cell) for cell in cells)


def _read_sheet_per_unit(sheets: dict[str, CalamineSheet], options: Options) -> Trains:
    parts = {name: _read_sheet(sheet, options) for name, sheet in sheets.items()}
    if wrong := [name for name, part in parts.items() if len(part.units) != 1]:
        raise InputError(f"These sheets do not hold exactly one unit: {listed(wrong)}.")
    time_units = {part.time_unit for part in parts.values()}
    if len(time_units) > 1:
        raise InputError("The sheets do not state the same time unit.")
    units = [replace(part.units[0], name=name) for name, part in parts.items()]
    notes = [note for part in parts.values() for note in part.notes]
    epochs = next(iter(parts.values())).epochs
    return Trains(units, "a sheet per unit", time_units.pop(), epochs=epochs, notes=notes)


def _read_sheet(sheet: CalamineSheet, options: Options) -> Trains:
    with tempfile.TemporaryDirectory(prefix="sbi-dash-") as folder:
        path = Path(folder) / "sheet.tsv"
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter="\t")
            for row in sheet.iter_rows(preserve_errors=True):
                options.progress(0)
                writer.writerow([_text(cell) for cell in row])
        return read_text(path, options, delimiter="\t")


def _text(cell: Any) -> str:
    return cell.value if isinstance(cell, CellError) else " ".join(id_text(cell).splitlines())


def _check_size(path: Path) -> None:
    """Calamine reserves the whole rectangle of a sheet, however few of its cells are filled."""
    cells = 0
    with zipfile.ZipFile(path) as archive:
        check_limit("bytes of data", sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            rows, columns, tail = 0, 0, b""
            with reading(f"its part {member.filename}"), archive.open(member) as file:
                while piece := file.read(1 << 22):
                    places = _CELL.findall(tail + piece)
                    rows = max([rows, *(int(row) for _, row in places)])
                    columns = max([columns, *map(_column_number, {letters for letters, _ in places})])
                    check_limit("workbook cells", cells + rows * columns)
                    tail = piece[-64:]
            cells += rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper())))
