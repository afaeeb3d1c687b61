"""Matrices with one cell per unit and time bin."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit

_CLEARLY_LONGER = 4


def unit_axis_of(rows: int, columns: int) -> int | None:
    """Recordings have far more bins than units. None if the shape is too near a square to tell."""
    if columns >= _CLEARLY_LONGER * rows or rows == 1:
        return 0
    return 1 if rows >= _CLEARLY_LONGER * columns or columns == 1 else None


def spike_bins(counts: NDArray[Any]) -> NDArray[np.int64]:
    """The bin of each spike of one unit, from its number of spikes in every bin."""
    bins = np.flatnonzero(counts)
    spikes = counts[bins].astype(np.float64)
    wrong = ~np.isfinite(spikes) | (spikes < 0) | (spikes != np.rint(spikes))
    if wrong.any():
        value = spikes[wrong][0]
        found = "no value" if np.isnan(value) else f"the value {value:g}"
        raise InputError(f"Bin {bins[wrong][0] + 1:,} of the 0/1 matrix has {found}, not a count of spikes.")
    check_limit("spikes", int(spikes.sum()))
    return np.repeat(bins, spikes.astype(np.int64))
