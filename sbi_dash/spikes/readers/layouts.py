"""Which layouts a table of numbers can have, judged by its contents."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.spikes.rasters import unit_axis_of
from sbi_dash.spikes.readers.grid import Grid, is_ascending, is_binary, is_whole, unpadded

_SAMPLE = 20_000
_TRAINS_SEEN = 200


def possible_layouts(grid: Grid) -> list[str]:
    """One layout if the contents settle it, several if they leave it open, none if nothing fits."""
    if grid.height * grid.width > 2 and all(map(is_binary, grid.blocks)):
        return _by_shape(grid, "raster-rows", "raster-columns")
    if grid.row_names:
        return ["rows"]
    if grid.width == 1:
        sample = unpadded(grid.column(0, grid.height // _SAMPLE + 1))
        return ["columns"] if len(sample) < 10 or 3 * len(np.unique(sample)) > len(sample) else []
    if grid.height == 1:
        return ["columns"] if grid.column_names else ["rows"] if _are_trains(grid.rows()) else []
    top = grid.top(_SAMPLE)
    pairs = _pair_layouts(grid) if grid.width == 2 and grid.aligned else []
    if len(pairs) == 1 and not _are_trains(top.columns(), strictly=True):
        # A list of spikes has no empty unit cell; the shorter of two trains does.
        ids = top.column(pairs[0] == "time-unit")
        if not np.isnan(ids).any() or not is_ascending(ids[~np.isnan(ids)]):
            return pairs
    if grid.column_names:
        if _are_trains(top.columns()):
            return ["columns"]
        return ["rows"] if grid.width > 2 and _are_trains(grid.rows()) else pairs
    by_row = _are_trains(grid.rows())
    by_column = grid.aligned and _are_trains(top.columns())
    if by_row and by_column:
        return pairs + (["rows"] if _has_uneven_rows(grid) else _by_shape(grid, "rows", "columns"))
    return pairs + ["columns"] * by_column + ["rows"] * (by_row and (grid.width > 2 or not pairs))


def pair_order(first: NDArray[Any], second: NDArray[Any]) -> list[str]:
    """Which of two columns can hold unit ids: whole numbers, with far fewer values than the times."""
    first, second = (column[:: len(column) // _SAMPLE + 1] for column in (first, second))
    first, second = first[~np.isnan(first)], second[~np.isnan(second)]
    layouts = [name for name, ids in (("unit-time", first), ("time-unit", second)) if is_whole(ids)]
    for name, ids, times in (("unit-time", first, second), ("time-unit", second, first)):
        kinds, moments = len(np.unique(ids)), len(np.unique(times))
        if kinds > 0.75 * len(ids):
            continue
        seldom_tied, far_more = moments >= 0.9 * len(times), moments >= 5 * kinds
        if name in layouts and (seldom_tied or far_more):
            return [name]
        if layouts and seldom_tied and far_more:  # Names such as 2.1 beside samples.
            return ["unit-time", "time-unit"]
    return layouts


def starts_with_ids(trains: list[NDArray[Any]]) -> bool | None:
    """Whether each row or column begins with its unit's number. None if that may as well be a spike."""
    trains = [train for train in trains if len(train) and not np.isnan(train[0])]
    firsts = np.array([train[0] for train in trains], np.float64)
    if len(trains) < 2 or not is_whole(firsts):
        return False
    rests = [unpadded(train[1:50]) for train in trains]
    distinct = len(np.unique(firsts)) == len(firsts)
    if any(len(rest) and first > rest[0] for first, rest in zip(firsts, rests, strict=True)):
        return distinct and all(map(is_ascending, rests))
    times = np.concatenate(rests)
    fractional = 2 * int(np.count_nonzero(times != np.rint(times))) > len(times)
    counting = firsts[0] in (0, 1) and (np.diff(firsts) == 1).all()
    if fractional and counting and len(trains) > 2:
        return True
    apart = len(times) and 3 * firsts.max() < times.min()
    return None if distinct and (fractional or counting or apart) else False


def _pair_layouts(grid: Grid) -> list[str]:
    step = grid.height // _SAMPLE + 1
    layouts = pair_order(grid.column(0, step), grid.column(1, step))
    contested = layouts and grid.order_as_written not in (None, *layouts)
    return ["unit-time", "time-unit"] if contested else layouts


def _by_shape(grid: Grid, by_row: str, by_column: str) -> list[str]:
    axis = unit_axis_of(grid.height, grid.width)
    if axis is None and bool(grid.row_names) != bool(grid.column_names):
        axis = 0 if grid.row_names else 1
    return [by_row, by_column] if axis is None else [(by_row, by_column)[axis]]


def _has_uneven_rows(grid: Grid) -> bool:
    """Under columns of trains rows only ever get shorter, so a longer one means a train per row."""
    lengths = [len(unpadded(row)) for row in islice(grid.rows(), _TRAINS_SEEN)]
    return bool((np.diff(lengths) > 0).any())


def _are_trains(vectors: Iterable[NDArray[Any]], strictly: bool = False) -> bool:
    """Whether they rise, as spike times do. `strictly` allows fewer ties, and no leading ids."""
    trains = [vector[:_SAMPLE] for vector in islice(vectors, _TRAINS_SEEN)]
    skip = int(not strictly and bool(starts_with_ids(trains)))
    steps = np.concatenate([np.diff(unpadded(train[skip:]).astype(np.float64)) for train in trains])
    ties = int(np.count_nonzero(steps == 0))
    return not (steps < 0).any() and ties <= len(steps) / (20 if strictly else 4)
