"""`reconstruct`."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtri

from sbi_dash.errors import InputError
from sbi_dash.inference.curve import check_level
from sbi_dash.inference.reconstruction.counting import chances, count_pairs
from sbi_dash.inference.reconstruction.indirect import could_be_indirect
from sbi_dash.inference.reconstruction.peaks import chance_to_detect, peak_scores
from sbi_dash.inference.reconstruction.result import ENOUGH_POWER, Reconstruction
from sbi_dash.inference.reconstruction.whitening import whiten
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording

MAX_UNITS = 200
TYPICAL_STRENGTH = 0.01
_LONGER = (1, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000)


def reconstruct(
    recording: Recording,
    *,
    false_positive_rate: float = 0.001,
    level: float = 0.95,
    strength: float = TYPICAL_STRENGTH,
    progress: Progress = ignore_progress,
) -> Reconstruction:
    """Detect excitatory connections among the selected units by cross-correlation. It needs no model.

    Parameters
    ----------
    false_positive_rate
        The highest chance that an ordered pair without a connection is reported.
    level
        Of the interval for the share of connected pairs.
    strength
        What one spike adds to its target's chance of firing in the next bin: w in the paper's model.
        It sets `power`, the interval's upper end, and how weak a peak must be to count as indirect.
    progress
        Called with the fraction done. An exception that it raises stops the work.
    """
    check_level(level)
    if not 0 < false_positive_rate < 0.5:
        raise InputError(f"The false-positive rate must lie between 0 and 0.5, not {false_positive_rate}.")
    if not 0 <= strength <= 1:
        raise InputError(f"The strength of a connection must be from 0 to 1, not {strength}.")
    if not 2 <= (units := len(recording.names)) <= MAX_UNITS:
        raise InputError(f"Reconstruction takes 2 to {MAX_UNITS} units, not {units:,}.")

    # Finer bins are joined to about 1 ms, so that the lags span a synapse's delay.
    recording = recording.with_bin_width(
        recording.bin_width * max(1, round(STEP_SECONDS / recording.bin_width))
    )
    data = whiten(count_pairs(recording, progress), chances(recording))
    scores = peak_scores(data.counts, data.dispersion)
    np.fill_diagonal(scores, 0)
    threshold = -float(ndtri(false_positive_rate))
    peaks, indirect = scores > threshold, could_be_indirect(data, threshold, strength)

    def power(longer: float) -> float:
        progress(1)
        return chance_to_detect(data, strength, threshold, longer)

    seconds = recording.steps * recording.bin_width
    return Reconstruction(
        names=recording.names,
        scores=scores,
        connected=peaks & ~indirect,
        indirect=int((peaks & indirect).sum()),
        false_positive_rate=false_positive_rate,
        level=level,
        strength=strength,
        power=power(1),
        bin_width=recording.bin_width,
        seconds=seconds,
        seconds_needed=next((seconds * longer for longer in _LONGER if power(longer) >= ENOUGH_POWER), None),
    )
