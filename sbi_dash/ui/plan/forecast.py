"""A plan's numbers and words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sbi_dash.inference import wording
from sbi_dash.inference.features import Floats
from sbi_dash.inference.planning import Plan
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.wording import counted, duration

_LENGTHS = np.array([600, 1000, 2000, 5000, 10**4, 2 * 10**4, 5 * 10**4, 10**5, 10**6, 10**7])


@dataclass(frozen=True, eq=False)
class Forecast:
    wanted: float
    needed: int | None
    sentence: str
    tiles: list[Tile]
    by_s: tuple[Floats, dict[str, Floats]]
    by_length: tuple[Floats, dict[str, Floats]]


def forecast_of(plan: Plan, steps: int, wanted: float) -> Forecast:
    model, needed = plan.model, plan.neurons_needed(wanted, steps)
    sizes = np.unique(np.geomspace(1, model.n, 30).round().astype(int))

    def percent(width: float) -> str:
        return f"±{50 * width / model.p:.2g}%"

    def seconds(length: int) -> str:
        return duration(length * STEP_SECONDS)

    aim = f"{percent(wanted)} at the {100 * plan.level:g}% level, given {wording.assumptions(model, True)}"
    if needed:
        sentence = (
            f"Record {counted(needed, 'neuron')} for {seconds(steps)} to find p = {model.p:g} within {aim}."
        )
    else:
        sentence = (
            f"Even all {model.n:,} neurons over {seconds(steps)} would not find p = {model.p:g} within {aim}."
        )
    tiles = [
        Tile(f"With {counted(s, 'neuron')}", percent(width), f"width {width:.2g} after {seconds(steps)}")
        for s in dict.fromkeys(min(s, model.n) for s in (5, 20, 100, model.n))
        for width in [plan.width(s, steps)]
    ]
    by_s = {
        seconds(length): np.array([plan.width(s, length) for s in sizes])
        for length in dict.fromkeys([steps, 600, 10**6])
    }
    by_length = {
        counted(s, "neuron"): np.array([plan.width(s, length) for length in _LENGTHS])
        for s in dict.fromkeys([needed or model.n, min(5, model.n), model.n])
    }
    return Forecast(wanted, needed, sentence, tiles, (sizes, by_s), (_LENGTHS * STEP_SECONDS, by_length))
