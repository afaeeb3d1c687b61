"""A simulation of the nearest model, to show beside data that it does not fit."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sbi_dash.inference.fit import Fit
from sbi_dash.model.cost import affordable_steps, simulation_seconds
from sbi_dash.model.run import simulate
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording, Unit
from sbi_dash.spikes.statistics import TrainStatistics

_SECONDS, _FEWEST_STEPS = 0.15, 2000


@dataclass(frozen=True, eq=False)
class Lookalike:
    """Up to 300 neurons' statistics, and some neurons' spikes in the data's own bin width."""

    statistics: TrainStatistics
    recording: Recording


def lookalike_seconds(fit: Fit) -> float:
    return 2 * max(_SECONDS, simulation_seconds(fit.nearest_model, _FEWEST_STEPS))


def lookalike(fit: Fit, units: int, progress: Progress = ignore_progress) -> Lookalike:
    """As long as the data, or as long as is quick."""
    model, bin_width = fit.nearest_model, fit.question.data.bin_width
    steps = int(
        np.clip(fit.question.steps, _FEWEST_STEPS, max(affordable_steps(model, _SECONDS), _FEWEST_STEPS))
    )
    run = simulate(model, steps=steps, seed=0, record=min(units, model.n), progress=progress)
    stretch, settled = bin_width / STEP_SECONDS, run.sample(progress).settled_statistics
    trains = (Unit(unit.name, unit.times * stretch) for unit in run.recording.units)
    epoch = np.array([steps - settled.steps, steps]) * bin_width
    return Lookalike(settled[:300], Recording.from_units(trains, epochs=epoch, bin_width=bin_width))
