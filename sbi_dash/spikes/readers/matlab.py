"""MATLAB files, versions 5 to 7.3."""

from __future__ import annotations

import math
import struct
import warnings
import zlib
from pathlib import Path

import h5py
import pymatreader
from scipy.io import whosmat

from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.hdf5 import check_everything
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.readers.variables import read_variables

_HEADER_BYTES = 128
_COMPRESSED = 15


def read_matlab(path: Path, options: Options) -> Trains:
    if h5py.is_hdf5(path):
        with h5py.File(path, "r") as file:
            check_everything(file)
    else:
        _check_unpacked_size(path)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pymatreader")  # About objects, which hold no spikes.
        variables = pymatreader.read_mat(path)
    return read_variables({name: value for name, value in variables.items() if name[:1] != "_"}, options)


def _check_unpacked_size(path: Path) -> None:
    """Each variable starts with its type and byte count, and a compressed one again inside."""
    total = 0
    with path.open("rb") as file:
        tag = struct.Struct("<II" if file.read(_HEADER_BYTES).endswith(b"IM") else ">II")
        while len(start := file.read(tag.size)) == tag.size:
            kind, size = tag.unpack(start)
            end = file.tell() + size
            if kind == _COMPRESSED:
                _, size = tag.unpack(zlib.decompressobj().decompress(file.read(min(size, 4096)), tag.size))
            total += size
            check_limit("bytes of data", total)
            file.seek(end)
    for _, shape, kind in whosmat(path):
        if kind in ("cell", "struct"):
            check_limit("workbook cells", math.prod(shape))
