"""From the files that labs have to a Recording. A format's library is imported when a file needs it."""

from __future__ import annotations

import os
from collections.abc import Iterable

from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers.formats import read_files
from sbi_dash.spikes.readers.loaded import LoadedSpikes
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.recording import Recording

__all__ = ["Choice", "LoadedSpikes", "Question", "load_spikes", "read_spikes"]

Source = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def read_spikes(
    source: Source,
    *,
    time_unit: str | None = None,
    sampling_rate: float | None = None,
    well: str | None = None,
    bin_width: float | None = None,
    layout: str | None = None,
    unit_column: str | None = None,
    time_column: str | None = None,
    decimal: str | None = None,
    variable: str | None = None,
) -> Recording:
    """Read spike trains from a file, a folder, a zip archive or several of them.

    Parameters
    ----------
    time_unit
        "min", "s", "ms", "us", "ns" or "samples". Needed unless the file states it.
    sampling_rate
        Samples per second, for times in samples.
    well
        Which well of a multiwell plate. "all" lists every well's electrodes and selects none.
    bin_width
        Seconds per model step, and per bin of a 0/1 matrix. By default the file's own, or else 1 ms.
    layout
        How a table is arranged: "unit-time", "time-unit", "spikes", "columns", "rows",
        "named-columns", "named-rows", "raster-rows" or "raster-columns".
    unit_column, time_column
        The columns of a table with a row per spike, by name or by number from 1.
    decimal
        The decimal mark in text, "." or ",".
    variable
        Which variable of a MATLAB or NumPy file, or which sheet of a workbook.

    Raises
    ------
    Question
        If the file leaves one of these open. It is an InputError that lists the choices.
    InputError
        If the file cannot be used.
    """
    loaded = load_spikes(
        source,
        layout=layout,
        unit_column=unit_column,
        time_column=time_column,
        decimal=decimal,
        variable=variable,
    )
    once = LoadedSpikes(loaded.parts, _single_use=True)
    return once.recording(time_unit=time_unit, sampling_rate=sampling_rate, well=well, bin_width=bin_width)


def load_spikes(
    source: Source, *, progress: Progress = ignore_progress, **options: str | None
) -> LoadedSpikes:
    """The slow half of `read_spikes`: parse the files, and leave the time unit and the well open."""
    paths = [source] if isinstance(source, str | os.PathLike) else source
    return LoadedSpikes(tuple(read_files(paths, Options(**options, progress=progress))))
