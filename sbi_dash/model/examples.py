"""Simulated recordings to try the model check on: one that fits, and two that do not."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.spikes.binning import STEP_SECONDS, bins_of
from sbi_dash.spikes.recording import Recording, Unit

TRUE_P = 0.012
_STEPS, _UNITS, _SEED = 20_000, 20, 2
_MISSED_SHARE = 0.25
_BURST_SHARE, _BURST_LAGS = 0.2, np.array([0, 3, 6, 10])

Steps = NDArray[np.int64]


class Example(NamedTuple):
    """`spoil` turns the steps at which a neuron fired into those that are recorded."""

    file_name: str
    description: str
    spoil: Callable[[Steps, np.random.Generator], Steps]

    def recording(self) -> Recording:
        model = Model(n=1000, p=TRUE_P, w=0.01)
        clean = simulate(model, steps=_STEPS, seed=_SEED, record=_UNITS).recording
        return spoilt(clean, self.spoil, _SEED)


def spoilt(clean: Recording, spoil: Callable[[Steps, np.random.Generator], Steps], seed: int) -> Recording:
    random = np.random.default_rng(seed)
    trains = (spoil(bins_of(unit.times, STEP_SECONDS), random) for unit in clean.units)
    units = (
        Unit.from_times(name, steps / (1 / STEP_SECONDS))
        for name, steps in zip(clean.names, trains, strict=True)
    )
    return replace(clean, units=tuple(units))


def thinned(spikes: NDArray[Any], random: np.random.Generator, missed_share: float) -> NDArray[Any]:
    return spikes[random.random(len(spikes)) >= missed_share]


def _bursts(steps: Steps, random: np.random.Generator) -> Steps:
    onsets = steps[random.random(len(steps)) < _BURST_SHARE]
    spikes = np.unique(onsets[:, None] + _BURST_LAGS)
    return spikes[spikes < _STEPS]


EXAMPLES = {
    "Fits": Example(
        "fits.csv",
        f"{_UNITS} neurons of the paper's own network, with p = {TRUE_P}, n = 1000 and w = 0.01.",
        lambda steps, _: steps,
    ),
    "Bursty": Example(
        "bursty.csv",
        f"Neurons that fire in bursts of {len(_BURST_LAGS)} spikes, which the model's never do.",
        _bursts,
    ),
    "Missed spikes": Example(
        "missed-spikes.csv",
        f"The network that fits, after a sorter has missed {_MISSED_SHARE:.0%} of its spikes.",
        lambda steps, random: thinned(steps, random, _MISSED_SHARE),
    ),
}
