"""MATLAB files, versions 5 to 7.3."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import h5py
import pymatreader

from sbi_dash.spikes.readers import mat5
from sbi_dash.spikes.readers.blame import reading
from sbi_dash.spikes.readers.candidates import CellMatrix
from sbi_dash.spikes.readers.hdf5 import check_everything, open_hdf5
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.readers.variables import read_variables


def read_matlab(path: Path, options: Options) -> Trains:
    if h5py.is_hdf5(path):
        with open_hdf5(path) as file:
            check_everything(file)
            matrices = _matrices(_container_shapes(file, ()))
    else:
        with reading("its list of MATLAB variables"):
            matrices = _matrices(mat5.container_shapes(path))
    with warnings.catch_warnings(), reading("one of its MATLAB variables"):
        warnings.filterwarnings("ignore", module="pymatreader")  # About objects, which hold no spikes.
        variables = pymatreader.read_mat(path)
    for names, shape in matrices.items():
        _mark(variables, names, shape)
    return read_variables({name: value for name, value in variables.items() if name[:1] != "_"}, options)


def _matrices(shapes: mat5.Shapes) -> dict[tuple[str, ...], tuple[int, ...]]:
    return {names: shape for names, shape in shapes if sum(length > 1 for length in shape) > 1}


def _container_shapes(item: Any, names: tuple[str, ...]) -> mat5.Shapes:
    """In v7.3 a cell array, or a field of a struct array, is a transposed dataset of references."""
    if isinstance(item, h5py.Group):
        for name in item:
            if not name.startswith("#"):
                yield from _container_shapes(item[name], (*names, name))
    elif h5py.check_ref_dtype(item.dtype):
        yield names, item.shape[::-1]
        if item.size == 1:  # A lone cell is read as what it holds.
            yield from _container_shapes(item.file[item[(0,) * item.ndim]], names)


def _mark(fields: Any, names: tuple[str, ...], shape: tuple[int, ...]) -> None:
    """pymatreader gives a matrix of cells or structs as a list, in which each would pass for a unit."""
    if not isinstance(fields, dict) or names[0] not in fields:
        return
    value = fields[names[0]]
    if len(names) > 1:
        _mark(value, names[1:], shape)
    elif isinstance(value, dict):
        for field in value:
            _mark(value, (field,), shape)
    elif isinstance(value, list):
        fields[names[0]] = CellMatrix(shape, value)
