"""Step 2: why the likelihood cannot be computed."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import param
from numpy.typing import NDArray

from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.plots.lesson.trains import TrainChart
from sbi_dash.report.blocks import Tile
from sbi_dash.ui.learn.networks import shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, figure_pane, side_by_side
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor

_MODEL = Model(p=0.012)
_START, _LONGEST = 200, 100
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Glimpse(NamedTuple):
    fired: NDArray[np.bool_]
    observed: NDArray[np.bool_]
    inputs: int
    observed_inputs: int


@shared(1)
def _everything() -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.int64]]:
    """The spikes, the graph, and the order in which neurons come to be observed."""
    run = simulate(_MODEL, steps=_START + _LONGEST, seed=2, record=0)
    return run.raster(_START), run.graph.matrix(), np.random.default_rng(2).permutation(_MODEL.n)


def glimpse(s: int, steps: int) -> Glimpse:
    fired, graph, order = _everything()
    observed = order < s
    inputs = graph[:, observed]
    return Glimpse(fired[:steps], observed, int(inputs.sum()), int(inputs[observed].sum()))


def power_of_two(exponent: int) -> str:
    if exponent <= 30:
        return f"{2**exponent:,}"
    return "about 10" + str(round(exponent * math.log10(2))).translate(_RAISED)


class HiddenNeurons(Step):
    words = Words(
        "Hidden neurons",
        "Hidden neurons make the likelihood intractable",
        "Now take n = 1,000 neurons, and connect each ordered pair with probability p. We want p, but an "
        "electrode hears only s neurons, whose input comes almost all from hidden ones. The likelihood of "
        "p is the probability of the recording. To get it we must add up every way in which the hidden "
        "neurons might have fired, and no computer can.",
        (r"\mathbb{P}_p (Y = y) = \sum_{u} \mathbb{P}_p (Y = y, U = u)",),
        "Y holds the observed spikes and U the hidden ones. Each term is itself a sum over all graphs.",
        (
            "Shorten the recording to a single step. Can the sum be done now?",
            "How many neurons must you observe to see half of their inputs?",
        ),
    )
    s = param.Integer(10, bounds=(1, _MODEL.n), label="Observed neurons s", doc="They are picked at random.")
    steps = param.Integer(60, bounds=(1, _LONGEST), label="Time steps T", doc="How long we record, in ms.")
    settings = ("s", "steps")
    compute = glimpse

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._all, self._seen = (
            TrainChart("Neuron", "observed spikes"),
            TrainChart("Observed neuron", "recorded spikes"),
        )
        whole = f"All spikes at p = {_MODEL.p}. The grey ones are hidden."
        self.arrange(
            [
                Slider(self.param.s, (1, _MODEL.n), log=True, step=0.1),
                Slider(self.param.steps, (1, _LONGEST)),
            ],
            side_by_side(
                Card("What happened", figure_pane(self._all.figure), caption=whole),
                Card(
                    "What we record",
                    figure_pane(self._seen.figure),
                    caption="The orange spikes, and no more.",
                ),
            ),
            self.tiles,
        )

    def paint(self, result: Glimpse) -> None:
        self._all.show(result.fired, result.observed)
        self._seen.show(result.fired[:, result.observed])
        hidden = (_MODEL.n - self.s) * self.steps
        self.tiles.show(
            Tile(
                "Inputs that we see",
                f"{result.observed_inputs:,} of {result.inputs:,}",
                "into observed neurons",
            ),
            Tile("Hidden yes-or-no events", f"{hidden:,}", "(n − s) × T"),
            Tile("Terms in the sum", power_of_two(hidden), "the universe has 10⁸⁰ atoms"),
        )
