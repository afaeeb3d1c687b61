"""Reconstruction among any neurons of a finished run, whose true connections are known."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sbi_dash.inference.reconstruction.detection import reconstruct
from sbi_dash.inference.reconstruction.result import Reconstruction
from sbi_dash.model.run import Run
from sbi_dash.progress import Progress, ignore_progress, part_of


def reconstruct_run(run: Run, neurons: Sequence[int], progress: Progress = ignore_progress) -> Reconstruction:
    """Replay the neurons' spikes. Only the power, and so the interval, draws on the run's model."""
    recording = run.record(neurons, progress=part_of(progress, 0, 2))
    return reconstruct(recording, strength=_strength(run), progress=part_of(progress, 1, 2))


def true_subgraph(run: Run, names: Sequence[str]) -> NDArray[np.bool_]:
    """[j, i] is j → i, among the neurons of these names."""
    neurons = [int(name) for name in names]
    return run.graph.matrix(neurons)[:, neurons]


def _strength(run: Run) -> float:
    """w times the slope of φ where it gives the mean rate."""
    model, rate = run.model, float(run.rates.mean())
    slopes = {"linear": 1, "saturating": (1 - rate) ** 2, "sigmoid": model.steepness * rate * (1 - rate)}
    return min(1, model.w * slopes[model.phi])
