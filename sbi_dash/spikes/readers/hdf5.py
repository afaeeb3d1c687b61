"""Guards for HDF5, which can point at other files and declare arrays of any size."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.blame import damaged, reading
from sbi_dash.spikes.wording import shortened

_BYTES_PER_OBJECT = 200


@contextmanager
def open_hdf5(path: Path) -> Iterator[h5py.File]:
    with reading("its HDF5 header"):
        try:
            file = h5py.File(path, "r", locking=False)
        except OSError as error:
            if stored := re.search(r"truncated file.*stored_eof = (\d+)", str(error)):
                raise damaged(f"it ends after {path.stat().st_size:,} of {int(stored[1]):,} bytes") from None
            raise
    with file, reading("its list of contents"):
        yield file


def member(group: h5py.Group, name: str) -> Any:
    """A group's child, or None. Refuses one that is stored elsewhere or is too large to read."""
    with reading(posixpath.join(group.name, name)):
        link = group.get(name, getlink=True)
        if link is None:
            return None
        child = group[name] if isinstance(link, h5py.HardLink) else None
        if child is None or (isinstance(child, h5py.Dataset) and (child.is_virtual or child.external)):
            raise InputError(f"{shortened(name)} is a link to data stored elsewhere. Links are not followed.")
        check_limit("bytes of data", _size(child))
    return child


def values_of(dataset: h5py.Dataset) -> NDArray[Any]:
    with reading(dataset.name):
        return dataset[:]


def check_everything(file: h5py.File) -> None:
    """For a library that will read the whole file."""
    groups, total = [file], 0
    file.visititems(lambda _, item: groups.append(item) if isinstance(item, h5py.Group) else None)
    for group in groups:
        for name in group:
            total += _size(member(group, name))
            check_limit("bytes of data", total)


def _size(item: Any) -> int:
    if not isinstance(item, h5py.Dataset) or not item.size:
        return 0
    return item.size * (_BYTES_PER_OBJECT if item.dtype.hasobject else item.dtype.itemsize)
