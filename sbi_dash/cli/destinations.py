"""The check that a command makes of each file that it will write, before it starts its work."""

from __future__ import annotations

import mmap
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sbi_dash.errors import InputError


class Output(NamedTuple):
    """A kind of file that sbi-dash writes. `start` is a pattern for its first bytes."""

    name: str
    start: bytes
    endings: tuple[str, ...] = ()


SPIKES = Output("a spike CSV", rb"unit,time_s,observed_from_s,observed_to_s")
REPORT = Output("a report", rb"(?s)<!doctype html>.*?<footer>Made with sbi-dash ", (".html", ".htm"))
TABLE = Output("a table", rb"(?s)PK\x03\x04.{26}format_version\.npy")
CACHED_TABLE = TABLE._replace(start=b"")  # In the cache folder, a damaged one is replaced too.
STUDY_NUMBERS = Output("a study's numbers", rb"quantity,series,")
STUDY_SETTINGS = Output("a study's settings", rb'\{\s*"format_version"')


def check_destination(option: str, path: Path, output: Output, inputs: Iterable[str] = ()) -> None:
    """Only earlier output of the same kind is replaced: `--out *.csv` would otherwise cost a recording."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{option} {path} must name a file in a folder that exists.")
    if output.endings and path.suffix.lower() not in output.endings:
        raise InputError(f"{option} {path} must end in {output.endings[0]}.")
    if _is_among(path, inputs):
        raise InputError(f"{option} {path} is among the input files. Choose another place.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{option} {path} cannot be written: there is no permission.")
    if path.is_file() and path.stat().st_size and not _holds(path, output):
        raise InputError(
            f"{option} {path} exists, and is not {output.name} from sbi-dash. "
            "Choose another place, or delete it first."
        )


def _is_among(path: Path, inputs: Iterable[str]) -> bool:
    """Under any name, or anywhere in a folder that is read."""
    places = [place for place in (path, *path.resolve().parents) if place.exists()]
    given = (Path(name).expanduser() for name in inputs)
    return any(place.samefile(source) for source in given if source.exists() for place in places)


def _holds(path: Path, output: Output) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return bool(re.match(output.start, content))
