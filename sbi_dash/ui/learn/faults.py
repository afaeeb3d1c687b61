"""Ways for a recording to depart from the model that inference assumes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sbi_dash.model.examples import Steps, spoilt, thinned
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.learn.networks import TRUE_P

NEURONS, _STEPS, _SEED = 20, 20_000, 3


class Fault(NamedTuple):
    """`recording` takes an amount, from `none` to `most`, and `text` has a place for it."""

    text: str
    none: float
    most: float
    recording: Callable[[float], Recording]

    def amount(self, strength: float) -> float:
        """For a strength from 0 to 1."""
        return self.none + strength * (self.most - self.none)


def _recorded(**changes: Any) -> Recording:
    return simulate(Model(p=TRUE_P, **changes), steps=_STEPS, seed=_SEED, record=NEURONS).recording


def _spoilt(spoil: Callable[[Steps, np.random.Generator, float], Steps]) -> Callable[[float], Recording]:
    return lambda amount: spoilt(_recorded(), lambda steps, random: spoil(steps, random, amount), _SEED)


def _stray(steps: Steps, random: np.random.Generator, hertz: float) -> Steps:
    return np.union1d(steps, np.flatnonzero(random.random(_STEPS) < hertz * STEP_SECONDS))


def _fading(steps: Steps, _: np.random.Generator, share: float) -> Steps:
    """Time is stretched, more and more, until the rate at the end is lower by this share."""
    clock = np.cumsum(1 - share * np.arange(_STEPS) / _STEPS) - 1
    later = np.searchsorted(clock, steps - 0.5)
    return later[later < _STEPS]


def _busiest(left_out: float) -> Recording:
    run = simulate(Model(p=TRUE_P), steps=_STEPS, seed=_SEED, record=0)
    audible = run.rates >= np.quantile(run.rates, left_out)
    order = np.random.default_rng(_SEED).permutation(run.model.n)
    return run.record(order[audible[order]][:NEURONS])


FAULTS = {
    "Missed spikes": Fault("The spike sorter misses {:.1%} of the spikes.", 0, 0.1, _spoilt(thinned)),
    "Stray spikes": Fault("Each unit picks up {:.2g} stray spikes a second.", 0, 10, _spoilt(_stray)),
    "Fading rates": Fault("Rates fall by {:.1%} during the recording.", 0, 0.2, _spoilt(_fading)),
    "Leaky neurons": Fault(
        "Potentials leak {:.1%} in each step.", 0, 0.1, lambda leak: _recorded(decay=1 - leak)
    ),
    "Wrong w": Fault(
        "The weight is really {:.3g}, and we assume 0.01.", 0.01, 0.03, lambda w: _recorded(w=w)
    ),
    "Wrong n": Fault(
        "There are really {:,.0f} neurons, and we assume 1,000.", 1000, 2000, lambda n: _recorded(n=round(n))
    ),
    "Biased sample": Fault("The electrode overlooks the slowest {:.0%} of neurons.", 0, 0.9, _busiest),
}
