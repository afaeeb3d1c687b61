"""Kilosort and Phy folders."""

from __future__ import annotations

import ast
import csv
import re
from collections.abc import Collection
from pathlib import Path

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.blame import blaming
from sbi_dash.spikes.readers.grouping import units_by_id
from sbi_dash.spikes.readers.numpy_files import are_times_and_ids, open_array
from sbi_dash.spikes.readers.sources import beside
from sbi_dash.spikes.readers.trains import Trains, labelled

_TIMES = "spike_times.npy"
# In order of preference: what was curated in Phy comes before what Kilosort proposed.
_CLUSTERS = ("spike_clusters.npy", "spike_templates.npy")
_LABELS = ("cluster_group.tsv", "cluster_groups.csv", "cluster_info.tsv", "cluster_kslabel.tsv")
NAMES = (_TIMES, "params.py", *_CLUSTERS, *_LABELS)
"""All that is read of a sorter's folder."""


def is_complete(names: Collection[str]) -> bool:
    """Whether these lower-case file names include both the times and their clusters."""
    return _TIMES in names and any(name in names for name in _CLUSTERS)


def main_file(path: Path) -> Path | None:
    """The spike times of the sorter's folder that this file belongs to, if it does."""
    name = path.name.lower()
    if name not in NAMES:
        return None
    if name == _TIMES and not _first_beside(path, _CLUSTERS):
        # Other tools use this name too. Only a bare vector of sample numbers must be Kilosort's.
        with blaming(path):
            times = open_array(path).squeeze()
        others = [other for other in path.parent.iterdir() if other.suffix == ".npy"]
        return (
            path if times.ndim == 1 and times.dtype.kind in "iu" and not are_times_and_ids(others) else None
        )
    return beside(path, _TIMES) or (path if name in _CLUSTERS else None)


def read_kilosort(path: Path) -> Trains:
    if path.name.lower() != _TIMES:
        raise InputError(f"These are cluster ids. Their {_TIMES} is missing; give both files.")
    clusters = _first_beside(path, _CLUSTERS)
    if clusters is None:
        raise InputError(f"{_CLUSTERS[0]}, which says whose spikes these are, is missing. Give both files.")
    times = open_array(path).squeeze()
    check_limit("spikes", times.size)
    with blaming(clusters):
        ids = open_array(clusters).reshape(-1)
    if times.ndim > 1:
        raise InputError(f"Expected one time per spike, not an array of shape {times.shape}.")
    units = labelled(units_by_id(ids, times.reshape(-1)), _labels(path))
    # Kilosort writes whole sample numbers. Fractions come from another tool, in a unit of its own.
    time_unit = "samples" if times.dtype.kind in "iu" else None
    return Trains(units, f"Kilosort output, with {clusters.name}", time_unit, _sampling_rate(path))


def _first_beside(path: Path, names: tuple[str, ...]) -> Path | None:
    return next(filter(None, (beside(path, name) for name in names)), None)


def _text(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(1 << 24)


def _sampling_rate(path: Path) -> float | None:
    """Only this line of params.py is parsed: its Windows paths are often not valid Python."""
    params = beside(path, "params.py")
    found = params and re.search(r"^sample_rate\s*=(.{1,100})", _text(params), re.MULTILINE)
    try:
        return float(ast.literal_eval(found[1].strip())) if found else None
    except (SyntaxError, TypeError, ValueError):
        return None


def _labels(path: Path) -> dict[str, str]:
    table = _first_beside(path, _LABELS)
    if table is None:
        return {}
    with blaming(table):
        lines = re.sub("[,;]", "\t", _text(table)).lower().splitlines()
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter="\t") if any(row)]
        if not rows:
            return {}
        ids = [index for index, name in enumerate(rows[0]) if name in ("cluster_id", "id")]
        labels = [rows[0].index(name) for name in ("group", "kslabel") if name in rows[0]]
        if not ids or not labels:
            raise InputError("Line 1 should name the columns cluster_id and group.")
        return {row[ids[0]]: row[labels[0]] for row in rows[1:] if len(row) > max(ids[0], labels[0])}
