"""NumPy's .npy files, alone or unpacked from an .npz."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.readers.blame import damaged
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.readers.variables import read_variables
from sbi_dash.spikes.readers.vocabulary import names_unit_and_time
from sbi_dash.spikes.wording import listed, shortened


class PickledArrayError(InputError):
    """Opening an array of Python objects could run code."""


def open_array(path: Path) -> NDArray[Any]:
    """Mapped, not read: a declared shape that the file does not hold fails without taking memory."""
    try:
        return np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except ValueError as error:
        if "mmap length" in str(error):
            raise damaged(f"the array {shortened(path.stem)} is shorter than its header says") from None
        if "Python objects" not in str(error):
            raise damaged(f"the header of the array {shortened(path.stem)} cannot be read") from error
        raise PickledArrayError(
            "It holds pickled Python objects, which could run code and are never opened. Save plain "
            "arrays: np.savez(path, times=times, ids=ids), or one array per unit."
        ) from None


def are_times_and_ids(paths: list[Path]) -> bool:
    """Whether these files are the variables of one recording, as spikes.times.npy and spikes.clusters.npy."""
    return names_unit_and_time([path.stem for path in paths])


def read_arrays(paths: list[Path], options: Options) -> Trains:
    arrays, refused = {}, {}
    for path in paths:
        try:
            arrays[path.stem] = open_array(path)
        except PickledArrayError as error:
            refused[path.stem] = error
    # Without the pickled arrays, what is left could be mistaken for the spikes.
    if refused and not (arrays and options.variable):
        advice = " Or name the variable to read, with --variable (in Python, variable=)." * bool(arrays)
        raise InputError(f"Array {listed(refused)}: {next(iter(refused.values()))}{advice}")
    return read_variables(arrays, options)
