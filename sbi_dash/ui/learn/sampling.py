"""Step 3: a sampling distribution, built by simulating."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import param

from sbi_dash.inference.features import Floats
from sbi_dash.inference.infer import infer
from sbi_dash.inference.likelihood import Likelihood
from sbi_dash.model.parameters import Model
from sbi_dash.plots.lesson.densities import Density, FamilyChart, HistogramChart, observed_values
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.wording import counted
from sbi_dash.ui.learn.controls import actions, choice
from sbi_dash.ui.learn.networks import GRID_ENDS, TRUE_P, network, shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, figure_pane, side_by_side
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor

_LANDMARKS = (0.005, 0.015, 0.05, 0.075, 0.1)
_MOST = 5 * Model.n


class Pile(NamedTuple):
    values: Floats
    density: Density
    landmarks: list[Density]


@shared(256)
def _likelihood(p: float, seed: int, statistic: str) -> Likelihood:
    return infer(network(p, seed), method=f"{statistic}-gaussian").likelihood


def pile(p: float, neurons: int, statistic: str) -> Pile:
    p = round(p, 3)  # Onto the paper's grid.
    graphs = [_likelihood(p, seed, statistic) for seed in range(1 + (neurons - 1) // Model.n)]
    values = np.concatenate([observed_values(graph) for graph in graphs])[:neurons]
    return Pile(values, Density.of(graphs[0], p), [Density.of(graphs[0], other) for other in _LANDMARKS])


class Sampling(Step):
    words = Words(
        "Simulate instead",
        "Build a sampling distribution by simulating",
        "We cannot compute the probability of a spike train, but we can simulate one. So boil each train "
        "down to one number, such as its rate. Pick a p, simulate many neurons, and pile their rates into "
        "a histogram: that is the sampling distribution of the rate. Doing so for every p on a grid gives "
        "a table. It is slow to build, but is built only once.",
        (r"\hat{f}(x \mid p) = \frac{\text{share of neurons in the bin of } x}{\text{width of the bin}}",),
        "The table fits a Gaussian to 50,000 neurons at each p.",
        (
            "Add neurons until the histogram settles on the table’s curve.",
            "Slide p. Could one neuron tell 0.03 from 0.05? From 0.032?",
            "Is the gamma shape, a measure of regularity, as telling?",
        ),
    )
    p = param.Number(
        TRUE_P,
        bounds=GRID_ENDS,
        label=Model.param.p.label,
        doc="The p to simulate at. It is rounded to the table’s grid, whose step is 0.001.",
    )
    neurons = param.Integer(20, bounds=(1, _MOST))
    statistic: Any = param.Selector(
        objects={"Rate": "rate", "Gamma shape": "shape"},
        label="Statistic x",
        doc="The number that stands for a spike train",
    )
    settings = ("p", "neurons", "statistic")
    compute = pile

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._histogram, self._family = HistogramChart(), FamilyChart("sampling")
        self._card = Card("At one p", figure_pane(self._histogram.figure), lines=1)
        more = {
            f"+{n:,}": (f"Simulate {counted(n, 'more neuron')}", partial(self._add, n))
            for n in (1, 10, 100, 1000)
        }
        again = {"Reset": ("Go back to one neuron", lambda: self.param.update(neurons=1))}
        table = "A denser graph gives faster, more regular firing."
        self.arrange(
            [
                actions("Simulate neurons", {**more, **again}),
                Slider(self.param.p, self.param.p.bounds, step=0.001),
                choice(self.param.statistic),
            ],
            side_by_side(
                self._card, Card("The table, along p", figure_pane(self._family.figure), caption=table)
            ),
            self.tiles,
        )

    def _add(self, neurons: int) -> None:
        self.neurons = min(self.neurons + neurons, _MOST)

    def paint(self, result: Pile) -> None:
        self._histogram.show(result.values, result.density)
        self._family.show(result.density, result.landmarks)
        self._card.caption.show("Each neuron is recorded for 5 s.", title=f"At p = {result.density.p:.3g}")
        unit = " Hz" * (self.statistic == "rate")
        x, weights = result.density.x, result.density.y
        mean = np.average(x, weights=weights)
        deviation = np.average((x - mean) ** 2, weights=weights) ** 0.5
        own = f"{np.nanstd(result.values, ddof=1):#.3g}{unit}" if self.neurons > 1 else "–"
        graphs = f"from {counted(-(-self.neurons // Model.n), 'graph')}" + ", the limit here" * (
            self.neurons == _MOST
        )
        self.tiles.show(
            Tile("Simulated", counted(self.neurons, "neuron"), graphs),
            Tile("Mean", f"{np.nanmean(result.values):.4g}{unit}", f"table: {mean:.4g}{unit}"),
            Tile("Standard deviation", own, f"table: {deviation:#.3g}{unit}"),
        )
