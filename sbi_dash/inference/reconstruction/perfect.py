"""The best that any reconstruction can do."""

from __future__ import annotations

import math

from scipy.stats import binom

from sbi_dash.errors import InputError


def perfect_error(p: float, s: int) -> float:
    """The exact mean absolute error of Nc / (s(s − 1)), when all Nc connections among s neurons are known."""
    if not (0 <= p <= 1 and s >= 2):
        raise InputError(f"Reconstruction needs p from 0 to 1 and s of 2 or more, not p = {p} and s = {s}.")
    pairs = s * (s - 1)
    # De Moivre's closed form for the mean absolute deviation of a binomial.
    return float(2 * p * (1 - p) * binom.pmf(math.floor(pairs * p), pairs - 1, p))
