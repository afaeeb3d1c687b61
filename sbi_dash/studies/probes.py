"""Measurements that several studies use."""

from __future__ import annotations

import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.trial import Probe, Trial

LEVELS = (0.5, 0.68, 0.8, 0.9, 0.95, 0.99)
ERROR, DEVIANCE, COVERED = 0, 1, slice(2, None)
_DRAWS = 20


def sample_sizes(settings: Settings) -> list[int]:
    return sorted(s for s in {5, 10, 15, 20, 50, 100, 200, 500, 1000, settings.s} if s <= settings.model.n)


def values(trial: Trial, rng: np.random.Generator) -> Floats:
    """Shape (statistics, n)."""
    return trial.everyone.values


def answers(trial: Trial, rng: np.random.Generator) -> Floats:
    """Shape (figures, methods, sizes, draws); NaN where the network is too small for so many draws.

    The figures are p̂ − p, the deviance at the true p, and whether the interval covers p at each level.
    """
    sizes, p = sample_sizes(trial.bench.settings), trial.model.p
    found = np.full((2 + len(LEVELS), len(trial.bench.methods), len(sizes), _DRAWS), np.nan)
    for size, s in enumerate(sizes):
        for draw, neurons in enumerate(trial.samples(s, _DRAWS, rng)):
            for method, curve in enumerate(trial.estimators.answer(trial.everyone.some(neurons))[1]):
                deviance = 2 * (curve.maximum - curve.at(np.array([p]))[0])
                covered = (low <= p <= high for low, high in map(curve.interval_at, LEVELS))
                found[:, method, size, draw] = curve.p_hat - p, deviance, *covered
    return found


VALUES, ANSWERS = Probe(values), Probe(answers, seconds=0.3)
