"""Neuroscope and Klusters: a .res and a .clu file per electrode group, and the session's .xml."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress, part_of
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.blame import blaming
from sbi_dash.spikes.readers.grouping import units_by_id
from sbi_dash.spikes.readers.sources import beside
from sbi_dash.spikes.readers.trains import Trains, labelled

_NAME = re.compile(
    r"(?P<session>.+?)(\.(?P<before>\d+))?\.(?P<kind>res|clu)(\.(?P<after>\d+))?", re.IGNORECASE
)


def main_file(path: Path) -> Path | None:
    """The .res file of the pair that this file belongs to, if it does."""
    name = _NAME.fullmatch(path.name)
    return (_partner(path, "res") or path) if name else None


def session_of(file_name: str) -> str | None:
    """The session that a .res or .clu file is named after."""
    name = _NAME.fullmatch(file_name)
    return name["session"] if name else None


def read_neuroscope(path: Path, progress: Progress) -> Trains:
    name = _NAME.fullmatch(path.name)
    times_file, clusters_file = _partner(path, "res"), _partner(path, "clu")
    if not (name and times_file and clusters_file):
        raise InputError(f"Its {'.clu' if times_file else '.res'} file is missing. Give both files.")
    times = _numbers(times_file, part_of(progress, 0, 2))
    with blaming(clusters_file):
        ids = _numbers(clusters_file, part_of(progress, 1, 2))[
            1:
        ]  # The first line is the number of clusters.
    units = labelled(units_by_id(ids, times), {"0": "noise", "1": "mua"})
    if group := name["before"] or name["after"]:
        units = [replace(unit, name=f"{group}.{unit.name}") for unit in units]
    how = "Neuroscope .res and .clu files, with units named group.cluster"
    return Trains(units, how, "samples", _sampling_rate(beside(path, f"{name['session']}.xml")))


def _partner(path: Path, kind: str) -> Path | None:
    return beside(path, re.sub(r"(?i)\.(res|clu)(?=(\.\d+)?$)", f".{kind}", path.name))


def _numbers(path: Path, progress: Progress) -> NDArray[Any]:
    from sbi_dash.spikes.readers.text.numbers import read_column

    check_limit("bytes of data", path.stat().st_size)
    return np.concatenate([np.empty(0), *read_column(path, progress)])


def _sampling_rate(path: Path | None) -> float | None:
    if path is None:
        return None
    with blaming(path):
        # ElementTree never fetches external entities, and Expat limits the growth of internal ones.
        rate = ElementTree.parse(path).findtext("acquisitionSystem/samplingRate")
        return float(rate) if rate else None
