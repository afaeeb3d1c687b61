"""Spike times from other libraries' objects, known by their attributes so that none is imported."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sbi_dash.errors import InputError
from sbi_dash.spikes.epochs import intersection
from sbi_dash.spikes.rasters import spike_bins, unit_axis_of


class Adapted(NamedTuple):
    """Each unit's name and spike times, and the observed epochs, in seconds."""

    units: Iterable[tuple[object, ArrayLike]]
    epochs: ArrayLike
    notes: Sequence[str] = ()


def from_neo(source: Any) -> Adapted:
    if hasattr(source, "segments"):
        if len(source.segments) != 1:
            raise InputError(f"The Neo block has {len(source.segments)} segments. Pass one of them.")
        source = source.segments[0]
    trains = [source] if hasattr(source, "rescale") else list(getattr(source, "spiketrains", source))
    if not trains or not all(hasattr(train, "t_stop") and hasattr(train, "rescale") for train in trains):
        raise InputError("Expected Neo spike trains, or a segment that has some.")
    names = [train.name for train in trains]
    if not all(names) or len(set(names)) < len(names):
        names = list(range(len(trains)))
    units = ((name, _seconds(train.times)) for name, train in zip(names, trains, strict=True))
    spans = {(float(_seconds(train.t_start)), float(_seconds(train.t_stop))) for train in trains}
    epochs = intersection(*spans)
    if not len(epochs):
        raise InputError("The Neo spike trains have no time in common between their t_start and t_stop.")
    notes = ["The trains start or stop at different times. Only the time common to all is used."]
    return Adapted(units, epochs, notes * (len(spans) > 1))


def _seconds(quantity: Any) -> Any:
    # Rescaling the values themselves would keep single precision.
    return np.asarray(quantity.magnitude, np.float64) / (1 / float(quantity.units.rescale("s").magnitude))


def from_tsgroup(group: Any, bin_width: float) -> Adapted:
    if not (hasattr(group, "time_support") and hasattr(group, "items")):
        raise InputError(f"Expected a pynapple TsGroup, not {type(group).__name__}.")
    units = [(name, train.t) for name, train in group.items()]
    epochs = np.column_stack([group.time_support.start, group.time_support.end]).astype(np.float64)
    # pynapple's intervals include their end, which by default is the last spike.
    for _, times in units:
        epochs[np.isin(epochs[:, 1], times), 1] += bin_width / 1000
    return Adapted(units, epochs)


def from_raster(
    raster: ArrayLike, bin_width: float, unit_axis: int | None, names: Sequence[object] | None
) -> Adapted:
    matrix = np.atleast_2d(raster)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or not matrix.size:
        raise InputError(f"A raster is a 2-D array of 0 and 1, not {matrix.dtype} of shape {matrix.shape}.")
    if unit_axis is None:
        unit_axis = unit_axis_of(*matrix.shape)
    if unit_axis not in (0, 1):
        raise InputError(
            f"In a raster of shape {matrix.shape}, give unit_axis=0 if rows are units or 1 if columns are."
        )
    rows = matrix.T if unit_axis else matrix
    labels = range(len(rows)) if names is None else names
    if len(labels) != len(rows):
        raise InputError(f"There are {len(labels)} names for {len(rows)} units.")
    rate = 1 / bin_width
    units = ((name, spike_bins(row) / rate) for name, row in zip(labels, rows, strict=True))
    note = f"Each {'column' if unit_axis else 'row'} is a unit, and each bin lasts {bin_width * 1000:g} ms."
    return Adapted(units, [0, rows.shape[1] / rate], [note])
