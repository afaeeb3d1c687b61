"""Spike trains and the unit table as CSV files."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.escaping import escape
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.summary import UNDEFINED, UnitRow, unit_table

Target = str | os.PathLike[str] | IO[bytes]
_SPIKES_AT_ONCE = 1 << 18


def write_spikes(recording: Recording, target: Target) -> None:
    """Write the selected units' spikes inside the epochs, to a path or a binary file.

    `read_spikes` gives back the same times, names, labels, epochs and bin width.
    """
    header = ["unit", "time_s", "observed_from_s", "observed_to_s"]
    # Facts about the whole recording stand beside the first spikes, and are used up row by row.
    facts = recording.epochs.tolist()
    if recording.bin_width != STEP_SECONDS:
        header.append("bin_width_s")
        facts = [[*(facts[0] if facts else ["", ""]), recording.bin_width], *facts[1:]]
    facts.reverse()
    blanks = [""] * (len(header) - 2)
    labelled = any(unit.label for unit in recording.selected)

    def row(name: str, time: object = "", label: str = "") -> bytes:
        beside = [*(facts.pop() if facts else []), *blanks][: len(blanks)]
        return _csv([[name, time, *beside, *[label and escape(label)] * labelled]])

    with _opened(target) as file:
        file.write(_csv([header + ["label"] * labelled]))
        for unit in recording.selected:
            name, times = escape(unit.name), recording.observed_times(unit)
            singly = max(len(facts), 1)
            for index, time in enumerate(times[:singly].tolist() or [""]):
                file.write(row(name, time, "" if index else unit.label))
            before, after = _csv([[name, ""]])[:-1], b"," * (len(blanks) + labelled) + b"\n"
            for start in range(singly, len(times), _SPIKES_AT_ONCE):
                lines = _number_lines(times[start : start + _SPIKES_AT_ONCE])
                file.write(before + lines[:-1].replace(b"\n", after + before) + after)
        while facts:
            file.write(row(""))


def write_unit_table(recording: Recording, target: Target) -> None:
    """Write a row for every unit, selected or not, to a path or a binary file."""

    def cell(value: object) -> object:
        if value is None:
            return UNDEFINED
        return escape(value) if value and isinstance(value, str) else value

    with _opened(target) as file:
        file.write(_csv([[field.name for field in fields(UnitRow)]]))
        file.write(_csv(map(cell, astuple(row)) for row in unit_table(recording)))


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _number_lines(values: NDArray[np.float64]) -> bytes:
    """A line per value, with the fewest digits that give the same float back."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    # `pa.array` would import pandas, which takes longer than the writing.
    buffer = pa.py_buffer(np.ascontiguousarray(values, np.float64))
    column = pa.Array.from_buffers(pa.float64(), len(values), [None, buffer])
    lines = io.BytesIO()
    options = arrow_csv.WriteOptions(include_header=False)
    arrow_csv.write_csv(pa.RecordBatch.from_arrays([column], ["time"]), lines, options)
    return lines.getvalue()


@contextmanager
def _opened(target: Target) -> Iterator[IO[bytes]]:
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    try:
        with Path(target).open("wb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None
