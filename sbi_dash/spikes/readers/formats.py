"""Which reader each file goes to. Contents decide; names matter only for sets of files."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sbi_dash.errors import InputError
from sbi_dash.progress import part_of
from sbi_dash.spikes.epochs import ALWAYS
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers import kilosort, neuroscope
from sbi_dash.spikes.readers.blame import blaming, damaged
from sbi_dash.spikes.readers.numpy_files import are_times_and_ids, read_arrays
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.sources import Unpacker, first_bytes, zip_kind
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.wording import listed

_PAPERWORK = re.compile(
    r"^(readme|licen[cs]e|notes?|thumbs|desktop)\b|\.(md|rst|pdf|docx?|png|jpe?g|svg|log|json|ya?ml|xml|py|m)$",
    re.IGNORECASE,
)
_FORMATS = "text, Excel, NWB, Kilosort, Neuroscope, MATLAB, NumPy and .nex files"


def read_files(paths: Iterable[str | os.PathLike[str]], options: Options) -> list[Trains]:
    try:
        given = [Path(path).expanduser().absolute() for path in paths]
    except TypeError:
        raise InputError("Expected paths. For data in memory, use Recording.from_times.") from None
    if not given:
        raise InputError("No file was given.")
    with tempfile.TemporaryDirectory(prefix="sbi-dash-", ignore_cleanup_errors=True) as scratch:
        unpacker = Unpacker(Path(scratch), options.progress)
        files = list(dict.fromkeys(unpacker.files(given)))
        wanted, skipped = _choose(files)
        arrays = [path for path in wanted if path.suffix == ".npy" and not kilosort.main_file(path)]
        companions = arrays if are_times_and_ids(arrays) else []
        wanted = [path for path in wanted if path not in companions[1:]]
        same_names = len({path.name for path in wanted}) < len(wanted)
        parts: list[Trains] = []
        spikes = units = 0
        for index, path in enumerate(wanted):
            own = replace(options, progress=part_of(options.progress, index, len(wanted)))
            own.progress(0)
            with blaming(path):
                part = read_arrays(companions, own) if path in companions else _read_file(path, own, unpacker)
                spikes, units = spikes + part.spikes, units + len(part.units)
                check_limit("spikes", spikes)
                check_limit("units", units)
            in_folder = same_names and path.parent.parent != Path(scratch)
            part.source = f"{path.parent.name}/{path.name}" if in_folder else path.name
            parts.append(part)
    if not spikes and not any(part.units and part.epochs is not ALWAYS for part in parts):
        cause = "The file is empty, or has no numbers" if len(parts) == 1 else "The files have no numbers"
        raise InputError(f"{listed((part.source for part in parts), 3)}: No spike times were found. {cause}.")
    if skipped:
        parts[0].notes.append(f"Other files are not read as spikes: {listed(path.name for path in skipped)}.")
    return parts


def _choose(files: list[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and those passed over. A sorter's folder is read through its main files."""
    mains = {path: kilosort.main_file(path) or neuroscope.main_file(path) for path in files}
    if wanted := [main for main in dict.fromkeys(mains.values()) if main]:
        return wanted, [path for path in files if not mains[path] and path.suffix.lower() != ".xml"]
    skipped = [path for path in files if _PAPERWORK.search(path.name)]
    if len(skipped) == len(files):
        return files, []
    return [path for path in files if path not in skipped], skipped


def _read_file(path: Path, options: Options, unpacker: Unpacker) -> Trains:
    if kilosort.main_file(path):
        return kilosort.read_kilosort(path)
    if neuroscope.main_file(path):
        return neuroscope.read_neuroscope(path, options.progress)
    start, kind = first_bytes(path), zip_kind(path)
    if start.startswith(b"\x89HDF"):
        from sbi_dash.spikes.readers.nwb import read_nwb

        return read_nwb(path)
    if start.startswith(b"NEX1"):
        from sbi_dash.spikes.readers.nex import read_nex

        return read_nex(path)
    # The formats above are read only in part, so their files may be of any size.
    check_limit("bytes of data", path.stat().st_size)
    if start.startswith(b"MATLAB ") and b"MAT-file" in start and len(start) < 128:
        raise damaged("it ends inside its MATLAB header")
    if start[124:128] in (b"\0\1IM", b"\0\2IM", b"\1\0MI", b"\2\0MI"):
        from sbi_dash.spikes.readers.matlab import read_matlab

        return read_matlab(path, options)
    if kind == "npz" or start.startswith(b"\x93NUMPY"):
        return read_arrays(unpacker.extract(path) if kind else [path], options)
    if kind == "workbook" or start.startswith(b"\xd0\xcf\x11\xe0"):
        from sbi_dash.spikes.readers.workbook import read_workbook

        return read_workbook(path, options)
    if start.startswith(b"NEX5"):
        raise InputError("The .nex5 format is not read. In NeuroExplorer, save it as .nex or as text.")
    if re.match(rb"\x80[\x02-\x05]", start):
        raise InputError("This is a pickle, which could run code and is never opened. Save it as .npz.")
    if re.match(rb"%PDF|\x89PNG", start) or (b"\0" in start and start[:2] not in (b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"This is not a kind of file that holds spike times. These are read: {_FORMATS}.")
    from sbi_dash.spikes.readers.text import read_text

    return read_text(path, options)
