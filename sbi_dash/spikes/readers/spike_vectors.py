"""Variables with an entry per spike: its time, its unit, and perhaps its channel and trial."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.grid import is_numeric, is_whole, rises
from sbi_dash.spikes.readers.grouping import encoded, id_text, units_by_id
from sbi_dash.spikes.readers.layouts import pair_order
from sbi_dash.spikes.readers.naming import Key, check_first_suffices, joint_keys
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.readers.trials import Trials
from sbi_dash.spikes.readers.vocabulary import is_time_name, is_trial_name, unit_name_rank
from sbi_dash.spikes.recording import Unit
from sbi_dash.spikes.wording import shortened

_SAMPLE = 1000
Arrays = Mapping[str, NDArray[Any]]


def ids_for(name: str, arrays: Arrays) -> str | None:
    """The vector that says whose spike each of these times is."""
    times, peers = arrays[name], _peers(name, arrays)
    others = [key for key, array in arrays.items() if key != name and array.ndim == 1]
    named = {key: rank for key in others if (rank := unit_name_rank(key)) is not None}
    if is_time_name(name) and named:
        # Ids of another length are passed on, so that the mismatch is reported and nothing is pooled.
        return min(named, key=lambda key: (key not in peers, named[key], key))
    if unit_name_rank(name) is not None or not (is_time_name(name) or rises(times) or len(others) == 1):
        return None
    for key in sorted(peers, key=lambda key: (key not in named, named.get(key))):
        if is_trial_name(key):
            continue
        if not is_numeric(ids := peers[key]):
            return key
        repeats = is_whole(ids[:_SAMPLE]) and not (np.diff(ids[:_SAMPLE].astype(float)) > 0).all()
        if (repeats or key in named) and pair_order(ids, times) == ["unit-time"]:
            return key
    return None


def read_spike_vectors(name: str, ids: str, arrays: Arrays, options: Options) -> Trains:
    times, peers = arrays[name], _peers(name, arrays)
    check_limit("spikes", len(times))
    for key in filter(is_trial_name, peers):
        check_trials(key, [peers[key]], [times])
    titles = [ids, *(key for key in peers if key != ids and unit_name_rank(key) in (0, 1))]
    if len(titles) > 1 and ids in peers:
        titles = _naming(titles, arrays, options.unit_column)
        units = _joint_units([arrays[title] for title in titles], times)
    else:
        titles, units = [ids], units_by_id(arrays[ids], times)
    return Trains(units, f"spike times, with their units in {' + '.join(titles)}")


def check_trials(name: str, marks: Sequence[NDArray[Any]], trains: Sequence[NDArray[Any]]) -> None:
    """`marks` has the trial of each spike in `trains`."""
    trials = Trials()
    for own, times in zip(marks, trains, strict=True):
        marked = ~np.isnan(own) if own.dtype.kind == "f" else slice(None)
        names, codes = encoded(own[marked])
        trials.add(names.tolist(), codes, times[marked])
    trials.check(f"variable {shortened(name)}")


def _peers(name: str, arrays: Arrays) -> Arrays:
    return {key: array for key, array in arrays.items() if key != name and array.shape == arrays[name].shape}


def _naming(titles: list[str], arrays: Arrays, answer: str | None) -> list[str]:
    """The variables that the user chose, or the first if the others add nothing to it."""
    if answer is not None and set(chosen := str(answer).split("+")) <= set(titles):
        return chosen
    keys, _ = _keys([arrays[title] for title in titles])
    check_first_suffices(keys, titles)
    return titles[:1]


def _keys(columns: list[NDArray[Any]]) -> tuple[list[Key], NDArray[Any]]:
    distinct = list(map(encoded, columns))
    check_limit("units", max(len(values) for values, _ in distinct))
    return joint_keys([(list(map(id_text, values.tolist())), codes) for values, codes in distinct])


def _joint_units(columns: list[NDArray[Any]], times: NDArray[Any]) -> list[Unit]:
    if len(columns) == 1:
        return units_by_id(columns[0], times)
    keys, codes = _keys(columns)
    return [replace(unit, name="_".join(keys[int(unit.name)])) for unit in units_by_id(codes, times)]
