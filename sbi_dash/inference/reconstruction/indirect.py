"""Peaks that a chain j → k → i or a shared input k explains, whether or not k was observed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from sbi_dash.inference.reconstruction.peaks import LONGEST_DELAY, window_scores
from sbi_dash.inference.reconstruction.whitening import REACH, Whitened

_MOST_PATHS = 15


def could_be_indirect(data: Whitened, threshold: float, strength: float) -> NDArray[np.bool_]:
    """A path through two connections passes on about the square of what one connection does."""
    excess = (
        data.counts[..., REACH + 1 : REACH + 1 + LONGEST_DELAY] - np.median(data.counts, axis=2)[..., None]
    )
    passed_on = excess / np.maximum(data.spikes * data.fano, 1)[:, None, None]
    # No chain acts within one step, so these peaks show what one connection does.
    immediate = window_scores(data.counts, data.dispersion, (1, 1)) > threshold
    np.fill_diagonal(immediate, False)
    direct = max(strength, float(np.median(passed_on[immediate, 0])) if immediate.any() else 0)
    return passed_on.max(axis=2) < min(_MOST_PATHS * direct**2, direct / 2)
