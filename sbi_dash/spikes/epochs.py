"""Sets of half-open time intervals, as arrays of shape (k, 2)."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sbi_dash.errors import InputError

ALWAYS = ((-math.inf, math.inf),)


def disjoint(epochs: ArrayLike) -> NDArray[np.float64]:
    """Sort epochs and join those that overlap or touch."""
    joined: list[list[float]] = []
    for start, stop in sorted(np.asarray(epochs, dtype=np.float64).reshape(-1, 2).tolist()):
        if not start < stop:
            raise InputError(f"The start ({start:g} s) must come before the stop ({stop:g} s).")
        if joined and start <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], stop)
        else:
            joined.append([start, stop])
    return np.array(joined).reshape(-1, 2)


def complement(epochs: ArrayLike) -> NDArray[np.float64]:
    between = np.r_[-math.inf, disjoint(epochs).ravel(), math.inf].reshape(-1, 2)
    return between[between[:, 0] < between[:, 1]]


def intersection(*sets: ArrayLike) -> NDArray[np.float64]:
    """The time that every set covers."""
    return complement(np.concatenate([np.empty((0, 2)), *map(complement, sets)]))
