"""Guards for HDF5, which can point at other files and declare arrays of any size."""

from __future__ import annotations

from typing import Any

import h5py

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.wording import shortened

_BYTES_PER_OBJECT = 200


def member(group: h5py.Group, name: str) -> Any:
    """A group's child, or None. Refuses one that is stored elsewhere or is too large to read."""
    link = group.get(name, getlink=True)
    if link is None:
        return None
    child = group[name] if isinstance(link, h5py.HardLink) else None
    if child is None or (isinstance(child, h5py.Dataset) and (child.is_virtual or child.external)):
        raise InputError(f"{shortened(name)} is a link to data stored elsewhere. Links are not followed.")
    check_limit("bytes of data", _size(child))
    return child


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
