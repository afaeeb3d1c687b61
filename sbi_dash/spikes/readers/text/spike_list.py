"""Text with a row per spike: plain tables, NEST output, Axion spike lists and this product's export."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.escaping import unescape
from sbi_dash.spikes.readers.grouping import id_text
from sbi_dash.spikes.readers.naming import Key, check_first_suffices, joint_keys
from sbi_dash.spikes.readers.paging import Piece, trains_of
from sbi_dash.spikes.readers.text.arrow import Columns
from sbi_dash.spikes.readers.text.columns import read_columns
from sbi_dash.spikes.readers.text.dialect import Dialect
from sbi_dash.spikes.readers.text.header import Header
from sbi_dash.spikes.readers.text.lines import TextFile
from sbi_dash.spikes.readers.text.roles import FACTS, Roles, column_name, other_columns
from sbi_dash.spikes.readers.text.words import Words
from sbi_dash.spikes.readers.trains import Trains, labelled, units_from
from sbi_dash.spikes.readers.trials import Trials
from sbi_dash.spikes.readers.vocabulary import time_unit_of
from sbi_dash.spikes.wording import counted, shortened

_AXION_ELECTRODE = re.compile(r"([A-H]\d{1,2})_\d\d", re.IGNORECASE)


class _Tally:
    """What the rows say besides their spikes, block by block. A unit's key is its cells in `columns`."""

    def __init__(self, roles: Roles, tidy: Callable[[str], str]) -> None:
        self.roles, self.tidy = roles, tidy
        self.columns = [*roles.units, *([] if roles.well is None else [roles.well])]
        self.untimed: Counter[Key] = Counter()
        self.labels: dict[Key, str] = {}
        self.facts: dict[str, list[float]] = {name: [] for name in FACTS}
        self.trials = Trials()

    def spikes_in(self, columns: Columns) -> Piece:
        numbers, words = columns
        times = numbers[self.roles.time]
        keys, codes = self._keys([words[column] for column in self.columns], len(times))
        for name, column in self.roles.facts.items():
            self.facts[name] += numbers[column][~np.isnan(numbers[column])].tolist()
        if self.roles.label is not None:
            self._add_labels(keys, codes, words[self.roles.label])
        if self.roles.trial is not None:
            self.trials.add(*words[self.roles.trial], times)
        if (missing := np.isnan(times)).any():
            for code, rows in enumerate(np.bincount(codes[missing]).tolist()):
                self.untimed[keys[code]] += rows
            codes, times = codes[~missing], times[~missing]
        return Piece(keys, codes, times)

    def _keys(self, columns: list[Words], rows: int) -> tuple[list[Key], NDArray[Any]]:
        if not columns:
            return [("1",)], np.zeros(rows, np.int32)
        return joint_keys([(list(map(self.tidy, values)), codes) for values, codes in columns])

    def _add_labels(self, keys: list[Key], codes: NDArray[Any], labels: Words) -> None:
        given = np.array([bool(value) for value in labels.values], bool)[labels.codes]
        chosen = np.full(len(keys), -1)
        chosen[codes[given]] = labels.codes[given]
        self.labels |= {keys[code]: labels.values[chosen[code]] for code in np.flatnonzero(chosen >= 0)}


def read_spike_list(file: TextFile, dialect: Dialect, header: Header, roles: Roles) -> Trains:
    exported = FACTS[0] in roles.facts
    titles = [column_name(header, column) for column in roles.units]
    axion = [title.lower() for title in titles] == ["electrode"]
    tally = _Tally(roles, str if exported else cache(partial(_plain_id, dialect)))
    spikes = trains_of(map(tally.spikes_in, read_columns(file, dialect, header, roles, axion)))
    if roles.trial is not None:
        tally.trials.check(f"column {shortened(column_name(header, roles.trial))}")
    found = {key: times for key, times in spikes.items() if key[0]}
    names = _unit_names(list(found), titles, roles)
    labels = {names[key]: label for key, label in tally.labels.items() if key in names}
    time = column_name(header, roles.time)
    how = f"a row per spike, with times in column {shortened(time)}"
    how += f" and units in column {shortened(' + '.join(titles))}" * bool(titles)
    units = units_from(((names[key], times) for key, times in found.items()), copy=False)
    trains = Trains(labelled(units, labels), how, time_unit_of(time), unnamed=not titles)
    trains.drop_totals()
    if exported:
        _restore_export(trains, tally.facts)
    elif not axion:
        trains.revisable = other_columns(header)
    if roles.well is not None:
        trains.wells = {names[key]: key[-1].upper() for key in found}
    elif axion and all(map(_AXION_ELECTRODE.fullmatch, names.values())):
        trains.wells = {name: name.partition("_")[0].upper() for name in names.values()}
    if len(titles) > 1 and any(
        title.lower() == "unit" and key[i] == "0" for i, title in enumerate(titles) for key in found
    ):
        trains.notes.append("Plexon and others keep unsorted spikes in unit 0. If so here, unselect it.")
    if axion:
        trains.notes.append("Each train is an electrode, which may hear several neurons.")
    # A unit's only row may lack a time: that is how a silent unit is listed.
    if untimed := sum(tally.untimed[key] for key in found if len(found[key]) or tally.untimed[key] > 1):
        trains.notes.append(f"{counted(untimed, 'row')} without a time left out.")
    return trains


def _plain_id(dialect: Dialect, cell: str) -> str:
    """3.000e+00 is unit 3, but 007 and 1.10 stay as they are."""
    value = dialect.number(cell) if re.search(r"[.,]|[eE]\+", cell) else None
    return id_text(value) if value is not None and value.is_integer() else cell


def _unit_names(keys: list[Key], titles: list[str], roles: Roles) -> dict[Key, str]:
    well = slice(len(titles), None) if titles else slice(0)
    if not roles.chosen and len(titles) > 1:
        check_first_suffices(keys, titles)
        return {key: "_".join([*key[well], key[0]]) for key in keys}
    return {key: "_".join([*key[well], *key[: len(titles) or 1]]) for key in keys}


def _restore_export(trains: Trains, facts: dict[str, list[float]]) -> None:
    """An export holds selected units only, whatever their labels."""
    starts, stops, widths = (facts[name] for name in FACTS)
    if len(starts) != len(stops):
        raise InputError(f"The columns {FACTS[0]} and {FACTS[1]} differ in length.")
    if starts:
        trains.epochs = np.column_stack([starts, stops])
    trains.bin_width = widths[0] if widths else None
    trains.units = [
        replace(unit, name=unescape(unit.name), label=unescape(unit.label), selected=True)
        for unit in trains.units
    ]
