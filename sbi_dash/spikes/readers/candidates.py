"""The ways in which the fields of one struct could hold spike trains."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.grid import Grid, is_binary, is_numeric, rises, unpadded
from sbi_dash.spikes.readers.grouping import id_text
from sbi_dash.spikes.readers.layouts import possible_layouts
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.spike_vectors import Arrays, check_trials, ids_for, read_spike_vectors
from sbi_dash.spikes.readers.tables import read_grid
from sbi_dash.spikes.readers.trains import Trains, units_from
from sbi_dash.spikes.readers.vocabulary import is_time_name, is_trial_name, unit_name_rank
from sbi_dash.spikes.wording import counted, listed


@dataclass(frozen=True)
class Candidate:
    """`plausible` if the values look like spike times; `population` if they are of several units."""

    struct: str
    field: str
    summary: str
    read: Callable[[Options], Trains]
    plausible: bool
    population: bool = True

    @property
    def name(self) -> str:
        return self.struct + self.field


@dataclass(frozen=True)
class CellMatrix:
    """Cells in several rows and columns, such as units × trials."""

    shape: tuple[int, ...]
    items: list[Any]

    @property
    def summary(self) -> str:
        return f"{' × '.join(map(str, self.shape))} cells"

    def trains(self) -> list[NDArray[Any]]:
        rows = (item if isinstance(item, list) else [item] for item in self.items)
        return [cell for row in rows for item in row for cell in _cells([item]) or () if len(cell) > 1]

    def refuse(self, name: str, _options: Options) -> Trains:
        raise InputError(
            f"{name} has {self.summary}, such as units × trials. Save one cell per unit, with the times of "
            "all trials on one clock."
        )


def candidates_in(struct: str, fields: Mapping[str, Any]) -> Iterator[Candidate]:
    candidate = partial(Candidate, struct)
    arrays = {name: array for name, value in fields.items() if (array := _array(value)) is not None}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1 and is_numeric(array)}
    for name, value in fields.items():
        if isinstance(value, list) and (cells := _cells(value)) and any(len(cell) > 1 for cell in cells):
            read = partial(_read_cells, cells, fields)
            yield candidate(
                name, counted(len(cells), "cell"), read, is_time_name(name) or all(map(rises, cells))
            )
        elif isinstance(value, CellMatrix) and (cells := value.trains()):
            # Still a candidate, or some other variable would be read in its place without a word.
            fits = is_time_name(name) or all(map(rises, cells))
            yield candidate(name, value.summary, partial(value.refuse, struct + name), fits)
        elif hasattr(value, "toarray"):
            yield candidate(name, f"sparse matrix {value.shape}", partial(_read_sparse, value), True)
        elif name in arrays and arrays[name].ndim == 2 and is_numeric(arrays[name]) and arrays[name].size:
            grid = Grid([arrays[name]], arrays[name].shape[1])
            fits = bool(possible_layouts(grid))
            yield candidate(name, f"matrix {arrays[name].shape}", partial(_read_matrix, arrays[name]), fits)
    paired = set()
    for name, times in vectors.items():
        if len(times) < 2:
            continue
        if ids := ids_for(name, arrays):
            paired |= {name, ids}
            summary = f"{counted(len(times), 'time')}, with the units in {ids}"
            yield candidate(name, summary, partial(read_spike_vectors, name, ids, arrays), True)
        else:
            fits = is_time_name(name) or rises(times) or is_binary(times)
            yield candidate(
                name, counted(len(times), "value"), partial(_read_matrix, times[:, None]), fits, False
            )
    trains = _one_per_unit(vectors)
    if len(trains) > 1 and not paired:
        left_out = [name for name, vector in vectors.items() if name not in trains and len(vector) > 1]
        yield candidate(
            "*", f"a unit in each of {listed(trains)}", partial(_read_each, trains, left_out), True
        )


def _array(value: Any) -> NDArray[Any] | None:
    """Numbers or names as an array without axes of length 1."""
    if isinstance(value, list):
        flat = all(isinstance(item, str) for item in value) or all(_is_number(item) for item in value)
        return np.array(value) if flat else None
    if isinstance(value, np.ndarray) or _is_number(value):
        return np.atleast_1d(np.squeeze(value))
    return None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number | np.ndarray) and np.ndim(value) == 0


def _cells(items: list[Any]) -> list[NDArray[Any]] | None:
    """The vectors of a cell array, if that is all it holds."""
    arrays = [_array(item) for item in items]
    vectors = [array for array in arrays if array is not None and is_numeric(array)]
    if len(vectors) < len(items) or any(vector.ndim > 1 and vector.size for vector in vectors):
        return None
    return [vector.ravel() for vector in vectors]


def _cell_names(fields: Mapping[str, Any], count: int) -> list[str]:
    for name in sorted(fields):
        values = _array(fields[name]) if unit_name_rank(name) in (0, 2) else None
        if values is not None and values.shape == (count,) and len(set(values.tolist())) == count:
            return [id_text(value) for value in values.tolist()]
    return [str(number) for number in range(1, count + 1)]


def _one_per_unit(vectors: Arrays) -> dict[str, NDArray[Any]]:
    """Vectors that are trains. Numbered like the others, one may also be short or out of order."""
    rising = {name for name, vector in vectors.items() if len(vector) > 1 and rises(vector)}
    families = {re.sub(r"\d+", "0", name) for name in rising if re.search(r"\d", name)}
    numbered = {name for name in vectors if re.sub(r"\d+", "0", name) in families}
    if len(numbered) < 2 and any(map(is_time_name, vectors)):
        return {}
    return {
        name: vector
        for name, vector in vectors.items()
        if name in numbered
        or (len(numbered) < 2 and (name in rising or not len(vector)))
        or (name in rising and re.search(r"\d", name))
    }


def _read_cells(cells: list[NDArray[Any]], fields: Mapping[str, Any], _options: Options) -> Trains:
    check_limit("spikes", sum(map(len, cells)))
    for name in filter(is_trial_name, fields):  # FieldTrip has a cell of trial numbers beside each of times.
        marks = _cells(fields[name]) if isinstance(fields[name], list) else None
        if marks and list(map(len, marks)) == list(map(len, cells)):
            check_trials(name, marks, cells)
    names = _cell_names(fields, len(cells))
    return Trains(units_from(zip(names, map(unpadded, cells), strict=True)), "a cell of spike times per unit")


def _read_each(trains: Arrays, left_out: list[str], _options: Options) -> Trains:
    check_limit("spikes", sum(map(len, trains.values())))
    units = units_from((name, unpadded(times)) for name, times in trains.items())
    notes = [f"These variables are not read as units: {listed(left_out)}."] * bool(left_out)
    return Trains(units, "a variable of spike times per unit", notes=notes)


def _read_matrix(matrix: NDArray[Any], options: Options) -> Trains:
    layout, turned = options.layout, Grid([matrix.T], len(matrix))
    # Ids and times also come as two rows, or as a few.
    two_rows = len(matrix) == 2 < matrix.shape[1] and not is_binary(matrix)
    pairs = two_rows and {"unit-time", "time-unit"} & {*([layout] if layout else possible_layouts(turned))}
    if pairs or (options.chooses_columns and len(matrix) < matrix.shape[1]):
        return read_grid(turned, options)
    return read_grid(Grid([matrix], matrix.shape[1]), options)


def _read_sparse(matrix: Any, options: Options) -> Trains:
    matrix.check_format()  # SciPy trusts the file's indices otherwise.
    binary = is_binary(matrix.data)
    check_limit("bytes of data", matrix.shape[0] * matrix.shape[1] * (1 if binary else 8))
    if not matrix.nnz:
        raise InputError("The sparse matrix is empty.")
    return _read_matrix((matrix.astype(np.uint8) if binary else matrix).toarray(), options)
