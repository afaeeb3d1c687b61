"""Spikes that are marked with a trial, a session or an animal can be pooled only if these share a clock."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError


class Trials:
    """Each trial's first and last spike, gathered piece by piece."""

    def __init__(self) -> None:
        self._spans: dict[Hashable, tuple[float, float]] = {}

    def add(self, names: Sequence[Hashable], codes: NDArray[Any], times: NDArray[Any]) -> None:
        firsts, lasts = np.full((2, len(names)), [[math.inf], [-math.inf]])
        np.fmin.at(firsts, codes, times)
        np.fmax.at(lasts, codes, times)
        for name, first, last in zip(names, firsts, lasts, strict=True):
            before = self._spans.get(name, (first, last))
            self._spans[name] = min(first, before[0]), max(last, before[1])

    def check(self, place: str) -> None:
        """`place` is the column or variable that names the trials."""
        spans = sorted(span for name, span in self._spans.items() if name != "" and span[0] <= span[1])
        if any(later[0] < earlier[1] for earlier, later in pairwise(spans)):
            raise InputError(
                f"The values of {place} overlap in time, so each has its own clock and their "
                "spikes cannot be pooled. Save one of them, or add each trial's start to its times."
            )
