"""The test for a connection: a brief, one-sided peak shortly after the source's spikes."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr, ndtr, ndtri_exp, rel_entr

from sbi_dash.inference.reconstruction.whitening import REACH, Whitened

Array = NDArray[np.float64]

# The first and last lag of each window, and its share of the false-positive rate. The model acts in
# the very next step, and synapses after a few milliseconds.
_LATER = [(1, 2), (2, 3), (3, 4), (4, 5), (1, 4), (3, 6), (5, 8)]
_WINDOWS = {(1, 1): 0.5} | dict.fromkeys(_LATER, 0.5 / len(_LATER))
LONGEST_DELAY = max(last for _, last in _WINDOWS)
_FLANK = np.arange(3, 13)


def peak_scores(counts: Array, dispersion: Array) -> Array:
    """For each correlogram a z-score, corrected for the number of windows that were tried."""
    return np.max([window_scores(counts, dispersion, ends) for ends in _WINDOWS], axis=0)


def window_scores(counts: Array, dispersion: Array, ends: tuple[int, int]) -> Array:
    window = np.arange(ends[0], ends[1] + 1)
    flanks, mirror, centre = (
        _excess(counts, dispersion, window, baseline)
        for baseline in (np.r_[ends[0] - _FLANK, ends[1] + _FLANK], np.r_[-window, 0], np.array([0]))
    )
    # Slow shared changes raise the flanks as much, and synchrony raises the mirror image and the centre.
    # A reciprocal pair has a peak in the mirror too, so it may beat the centre instead.
    z = np.minimum(flanks, np.maximum(mirror, centre))
    # Šidák's correction, which overflows where z is so large that it needs none.
    return np.minimum(z, ndtri_exp(log_ndtr(z) / _WINDOWS[ends]))


def chance_to_detect(data: Whitened, strength: float, threshold: float, longer: float = 1) -> float:
    """The mean over pairs, for a connection of this strength in a recording so many times longer."""
    sources, targets = np.nonzero(~np.eye(len(data.rates), dtype=np.bool_))
    # A target cannot respond when it has just fired, nor when its own past decides what it does.
    responsive = np.minimum(1 - data.rates, data.surprise)
    expected = np.repeat(data.counts.mean(axis=2)[sources, targets, None], 2 * REACH + 1, axis=1)
    expected[:, REACH + 1] += strength * (data.spikes * data.fano)[sources] * responsive[targets]
    scores = peak_scores(longer * expected, data.dispersion[sources, targets])
    return float(np.mean(ndtr(scores - threshold) * (data.spikes[sources] * responsive[targets] > 0)))


def _excess(
    counts: Array, dispersion: Array, window: NDArray[np.int64], baseline: NDArray[np.int64]
) -> Array:
    """The signed root of the binomial deviance, which unlike a plain z holds for small counts too."""
    inside, outside = (counts[..., REACH + lags].sum(axis=-1) / dispersion for lags in (window, baseline))
    inside, outside = np.maximum(inside - 0.5, 0), np.maximum(outside + 0.5, 0.5)  # For continuity.
    expected = (inside + outside) * len(window) / (len(window) + len(baseline))
    deviance = 2 * (rel_entr(inside, expected) + rel_entr(outside, inside + outside - expected))
    return np.sign(inside - expected) * np.sqrt(np.maximum(deviance, 0))
