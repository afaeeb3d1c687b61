"""From paths, folders and archives to plain files."""

from __future__ import annotations

import gzip
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from natsort import natsorted

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress
from sbi_dash.spikes.limits import LIMITS, check_limit
from sbi_dash.spikes.readers.blame import blaming, reading

_MAX_DEPTH = 3


class Unpacker:
    """Unpacks into a scratch folder, with one budget of bytes and files for everything."""

    def __init__(self, scratch: Path, progress: Progress) -> None:
        self._scratch, self._progress = scratch, progress
        self._bytes = self._files = 0

    def files(self, paths: Iterable[Path], depth: int = 0) -> Iterator[Path]:
        for path in paths:
            with blaming(path):
                unpacked = self._unpack(path)
                if unpacked is not None and depth >= _MAX_DEPTH:
                    raise InputError("Archives are nested too deeply. Unpack it first.")
                self._files += 1
                check_limit("files", self._files)
            yield from [path] if unpacked is None else self.files(unpacked, depth + 1)

    def extract(self, path: Path) -> list[Path]:
        """`zipfile` keeps every name inside the folder, makes no links, and stops at the declared size."""
        folder = self._new_folder() / path.stem.strip(". ")
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_limit("files", len(members))
            self._spend(sum(member.file_size for member in members))
            if any(member.flag_bits & 1 for member in members):
                raise InputError("The archive is protected by a password. Unpack it first.")
            for member in members:
                self._progress(0)
                with reading(f"its part {member.filename}"):
                    archive.extract(member, folder)
        return _walk(folder)

    def _unpack(self, path: Path) -> list[Path] | None:
        if path.is_dir():
            return _walk(path)
        if path.exists() and not path.is_file():
            raise InputError("This is a pipe or a device. Save the data in a file first.")
        start = first_bytes(path)
        if start.startswith(b"\x1f\x8b"):
            return [self._gunzip(path)]
        return self.extract(path) if start.startswith(b"PK") and zip_kind(path) == "archive" else None

    def _gunzip(self, path: Path) -> Path:
        target = self._new_folder() / re.sub(r"(?i)(?<=[^.])\.gz$", "", path.name)
        with reading("its gzip stream"), gzip.open(path) as packed, target.open("wb") as plain:
            while piece := packed.read(1 << 20):
                self._progress(0)
                self._spend(len(piece))
                plain.write(piece)
        return target

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _spend(self, size: int) -> None:
        self._bytes += size
        check_limit("bytes of data", self._bytes)


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def zip_kind(path: Path) -> str | None:
    """Workbooks and .npz files are zip archives too."""
    if not first_bytes(path).startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    with reading("the table of contents at its end"), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    if "xl/workbook.xml" in names:
        return "workbook"
    if "[Content_Types].xml" in names or "mimetype" in names:
        return "document"
    arrays = names and all(name.endswith(".npy") and "/" not in name for name in names)
    return "npz" if arrays and path.suffix.lower() != ".zip" else "archive"


def _walk(folder: Path) -> list[Path]:
    def is_hidden(path: Path) -> bool:
        return any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)

    found = (path for path in folder.rglob("*") if path.is_file() and not is_hidden(path))
    files = list(islice(found, LIMITS["files"] + 1))
    if not files:
        raise InputError("There are no files in it.")
    return natsorted(files, key=str)


def beside(path: Path, name: str) -> Path | None:
    """The file of this name in the same folder, in any letter case."""
    return next((other for other in path.parent.iterdir() if other.name.lower() == name.lower()), None)
