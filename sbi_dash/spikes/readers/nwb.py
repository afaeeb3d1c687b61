"""The units table of a Neurodata Without Borders file."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.epochs import complement, intersection
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.grouping import id_text
from sbi_dash.spikes.readers.hdf5 import member, open_hdf5, values_of
from sbi_dash.spikes.readers.trains import Trains, labelled, units_from
from sbi_dash.spikes.wording import counted

_LABEL_COLUMNS = ("quality", "cluster_group", "group", "label", "KSLabel")


def read_nwb(path: Path) -> Trains:
    with open_hdf5(path) as file:
        table = _units_table(file)
        check_limit("spikes", member(table, "spike_times").size)
        times = _ragged(table, "spike_times")
        ids = member(table, "id")
        if ids is None or len(ids) != len(times):
            raise InputError("The units table does not have one id for each unit.")
        names = [id_text(value) for value in values_of(ids)]
        units = labelled(units_from(zip(names, times, strict=True)), _labels(table, names))
        trains = Trains(units, "an NWB units table", "s")
        if member(table, "obs_intervals") is not None:
            _observe(trains, _ragged(table, "obs_intervals"))
        _exclude_invalid_times(trains, file)
    return trains


def _units_table(file: h5py.File) -> h5py.Group:
    table = member(file, "units")
    if not isinstance(table, h5py.Group):
        # `visit` follows no links.
        found = file.visit(lambda name: name if name.endswith("/spike_times_index") else None)
        table = file[found].parent if found else None
    if table is None or member(table, "spike_times") is None:
        raise InputError(
            "This HDF5 file has no NWB units table with spike times. Add sorted units to it, or save the "
            "spike times as CSV, .npz or .mat."
        )
    return table


def _ragged(table: h5py.Group, column: str) -> list[NDArray[Any]]:
    """A column with several values per unit. Its index holds where each unit's values end."""
    values, index = member(table, column), member(table, f"{column}_index")
    if index is None:
        raise InputError(f"The units table has no {column}_index.")
    check_limit("units", index.size)
    ends = np.r_[0, values_of(index).astype(np.int64)]
    if (np.diff(ends) < 0).any() or ends[-1] != len(values):
        raise InputError(f"units/{column}_index does not match the {len(values):,} values of {column}.")
    return np.split(values_of(values), ends[1:])[:-1]


def _labels(table: h5py.Group, names: list[str]) -> dict[str, str]:
    for column in (member(table, name) for name in _LABEL_COLUMNS):
        if column is not None and column.shape == (len(names),) and h5py.check_string_dtype(column.dtype):
            return dict(zip(names, map(id_text, values_of(column)), strict=True))
    return {}


def _observe(trains: Trains, intervals: list[NDArray[Any]]) -> None:
    """A recording has one set of epochs, and NWB has one per unit."""
    own = [tuple((start, stop) for start, stop in rows.tolist() if start < stop) for rows in intervals]
    kinds = Counter(filter(None, own))
    if not kinds:
        return
    trains.epochs = intersection(*kinds)
    if not len(trains.epochs):
        trains.epochs = usual = kinds.most_common(1)[0][0]
        trains.units = [
            replace(unit, selected=unit.selected and epochs == usual)
            for unit, epochs in zip(trains.units, own, strict=True)
        ]
        trains.notes.append("No time is in all units' obs_intervals. Those with the commonest are selected.")
    elif len(kinds) > 1:
        trains.notes.append("The units' obs_intervals differ. Only the time common to all is used.")


def _exclude_invalid_times(trains: Trains, file: h5py.File) -> None:
    intervals = member(file, "intervals")
    table = member(intervals, "invalid_times") if intervals else None
    if table:
        bounds = np.column_stack([values_of(member(table, name)) for name in ("start_time", "stop_time")])
        trains.epochs = intersection(trains.epochs, complement(bounds[bounds[:, 0] < bounds[:, 1]]))
        trains.notes.append(f"{counted(len(bounds), 'interval')} that the file marks as invalid excluded.")
