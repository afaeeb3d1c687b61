"""How long a reconstruction will take."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def reconstruction_seconds(rates: NDArray[np.float64], steps: int) -> float:
    """Seconds on one core, from each unit's spikes per step: a guide, good to a factor of two or three."""
    units_per_word = float(np.sum(1 - (1 - rates) ** 64))
    return steps * (1e-8 * float(rates.sum()) + 2e-10 * units_per_word**2) + 3e-5 * len(rates) ** 2
