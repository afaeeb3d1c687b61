"""From a table of numbers to spike trains."""

from __future__ import annotations

import re
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import LIMITS, check_limit
from sbi_dash.spikes.rasters import spike_bins
from sbi_dash.spikes.readers.grid import Grid, is_ascending, unpadded
from sbi_dash.spikes.readers.grouping import id_text
from sbi_dash.spikes.readers.layouts import possible_layouts, starts_with_ids
from sbi_dash.spikes.readers.options import LAYOUTS, Options, layout_question
from sbi_dash.spikes.readers.pairs import PAIR_LAYOUTS, read_pairs
from sbi_dash.spikes.readers.trains import Trains, labelled, units_from
from sbi_dash.spikes.readers.vocabulary import is_time_name, time_unit_of
from sbi_dash.spikes.wording import counted, listed, shortened

_ROWS_TO_JUDGE = 50
_ENOUGH_TO_JUDGE = 10
# NeuroExplorer exports these variables beside its neurons.
_INTERVAL = re.compile(r"(sweep|allfile)[_ ]?(start|stop|end)?|startstop", re.IGNORECASE)
_EVENT = re.compile(r"(event|evt)_?\d+|start|stop|strobed", re.IGNORECASE)


def read_grid(grid: Grid, options: Options) -> Trains:
    layout = "spikes" if options.chooses_columns else options.layout or _settled_layout(grid)
    if layout in PAIR_LAYOUTS:
        trains = read_pairs(grid, layout, options)
    else:
        trains = _read_units(grid, layout, chosen=options.layout is not None)
    trains.revisable.append(layout_question(f"It was read as {layout}. Choose another layout.", *LAYOUTS))
    return trains


def _read_units(grid: Grid, layout: str, chosen: bool) -> Trains:
    by_row = layout.endswith("rows")
    if not by_row and not grid.aligned:
        raise InputError(
            "The columns are parted by spaces and differ in length, so a short row does not say whose "
            "spikes it holds. Save it with tabs or commas, or fill the short columns with NaN."
        )
    count, names = (grid.height, grid.row_names) if by_row else (grid.width, grid.column_names)
    check_limit("units", count)
    if layout.startswith("raster"):
        return _read_raster(grid, by_row, names or [""] * count, layout)
    return _read_trains(list(grid.rows() if by_row else grid.columns()), names, layout, chosen)


def _settled_layout(grid: Grid) -> str:
    layouts = [variant for layout in possible_layouts(grid) for variant in _with_or_without_ids(grid, layout)]
    if len(layouts) == 1:
        return layouts[0]
    table = f"The table of {counted(grid.height, 'row')} and {counted(grid.width, 'column')}"
    if len(layouts) == 2 and layouts[1] == f"named-{layouts[0]}":
        vectors = islice(grid.rows() if layouts[0] == "rows" else grid.columns(), 3)
        firsts = ", ".join(id_text(value) for vector in vectors for value in vector[:1])
        problem = f"The {layouts[0]} start with {firsts}, which may be spike times or the units' numbers."
        raise layout_question(problem, *layouts)
    if layouts:
        raise layout_question(f"{table} can be read in more than one way.", *layouts)
    problem = f"{table} may not hold spike times: they rise neither along every row nor down every column."
    raise layout_question(problem, *LAYOUTS)


def _with_or_without_ids(grid: Grid, layout: str) -> list[str]:
    if layout == "rows" and not grid.row_names and grid.height <= LIMITS["units"]:
        ids = starts_with_ids(list(grid.rows()))
    elif layout == "columns" and not grid.column_names and grid.width <= LIMITS["units"]:
        ids = starts_with_ids(list(grid.top(_ROWS_TO_JUDGE).columns()))
    else:
        return [layout]
    return {False: [layout], True: [f"named-{layout}"], None: [layout, f"named-{layout}"]}[ids]


def _read_raster(grid: Grid, by_row: bool, names: list[str], layout: str) -> Trains:
    if grid.ragged:
        raise InputError("The rows of the 0/1 matrix differ in length. The file may be cut short.")
    bins = map(spike_bins, grid.rows() if by_row else grid.columns())
    units = units_from(zip(_filled(names), bins, strict=True))
    epoch = [0, grid.width if by_row else grid.height]
    return Trains(units, LAYOUTS[layout], "bins", epochs=epoch, unnamed=names == [""])


def _read_trains(vectors: list[NDArray[Any]], names: list[str] | None, layout: str, chosen: bool) -> Trains:
    trains = Trains([], LAYOUTS[layout])
    if names is None and layout.startswith("named"):
        names = [id_text(vector[0]) if len(vector) and not np.isnan(vector[0]) else "" for vector in vectors]
        vectors = [vector[1:] for vector in vectors]
        trains.notes.append(f"The first numbers ({listed(names)}) are taken as unit names, not as spikes.")
    elif not chosen and len(vectors) > 1 and all(map(_starts_with_count, vectors)):
        vectors = [vector[1:] for vector in vectors]
        trains.notes.append("Each unit's first number is taken as its number of spikes, not as a spike.")
    names = names or [""] * len(vectors)
    times = list(map(unpadded, vectors))
    unsorted = [(name, own) for name, own in zip(_filled(names), times, strict=True) if not is_ascending(own)]
    if not chosen:
        _check_clocks(unsorted, layout)
    from_pandas = layout == "columns" and names == ["0"]
    trains.unnamed = len(names) == 1 and (not names[0] or is_time_name(names[0]) or from_pandas)
    trains.time_unit = _stated_time_unit(names)
    if holes := sum(map(_holes, vectors)):
        trains.notes.append(f"{counted(holes, 'empty cell')} between spike times left out.")
    if padding := sum(np.count_nonzero(~np.isnan(vector)) for vector in vectors) - sum(map(len, times)):
        trains.notes.append(f"{counted(int(padding), 'trailing value')} such as 0 or -1 taken as padding.")
    if unsorted:
        sorting = f"{counted(len(unsorted), 'train')} put in order."
        trains.notes.append(f"{sorting} Check that these are not intervals.")
    unshared = (own if own.flags.owndata else own.copy() for own in times)  # A view may be of a mapped file.
    trains.units = units_from(zip(_filled(names), unshared, strict=True), copy=False)
    trains.drop_totals()
    _set_neuroexplorer_variables_aside(trains)
    return trains


def _starts_with_count(vector: NDArray[Any]) -> bool:
    """A 1 or a 2 could be there by chance."""
    values = unpadded(vector)
    return len(values) > 3 and values[0] == len(values) - 1


def _check_clocks(unsorted: list[tuple[str, NDArray[Any]]], layout: str) -> None:
    """Sorting would hide that the numbers are intervals, or several trains one after another."""
    for name, times in unsorted:
        if len(times) < _ENOUGH_TO_JUDGE:
            continue
        steps = np.diff(times.astype(np.float64))
        if -steps[at := int(steps.argmin())] > np.ptp(times.astype(np.float64)) / 2:
            raise layout_question(
                f"The times of unit {shortened(name)} go back from {times[at]:g} to {times[at + 1]:g}, "
                f"at value {at + 2:,}. Intervals, and several units or trials in one train, cannot be used: "
                "save them as times, unit by unit. Go on only if these are one unit's times out of order.",
                layout,
            )


def _stated_time_unit(names: list[str]) -> str | None:
    """`time_s` and `u1 (s)` state one; a unit that is called `s` or `cell_s` does not."""
    telling = [
        name for name in names if re.search(r"[(\[]|_ms$", name) or (is_time_name(name) and name != "s")
    ]
    stated = set(map(time_unit_of, telling)) - {None}
    if len(stated) > 1:
        raise InputError("The columns state different time units. Save them all in one.")
    return next(iter(stated), None)


def _set_neuroexplorer_variables_aside(trains: Trains) -> None:
    bounds = {unit.name.lower(): unit.times for unit in trains.units if _INTERVAL.fullmatch(unit.name)}
    if bounds:
        trains.notes.append(f"These columns are intervals, not units: {listed(bounds)}.")
    starts, stops = bounds.get("sweep_start", ()), bounds.get("sweep_stop", ())
    if len(starts) == len(stops) > 0:
        trains.epochs = np.column_stack([starts, stops])
    units = [unit for unit in trains.units if unit.name.lower() not in bounds]
    trains.units = labelled(units, {unit.name: "event" for unit in units if _EVENT.fullmatch(unit.name)})


def _filled(names: list[str]) -> list[str]:
    return [name or str(number) for number, name in enumerate(names, 1)]


def _holes(vector: NDArray[Any]) -> int:
    empty = np.isnan(vector)
    if empty[len(empty) - (count := np.count_nonzero(empty)) :].all():
        return 0
    return int(count - empty[::-1].argmin())
