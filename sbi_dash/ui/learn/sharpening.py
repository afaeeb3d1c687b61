"""Step 4: the log-likelihood, one neuron at a time."""

from __future__ import annotations

from typing import NamedTuple

import param

from sbi_dash.inference import wording
from sbi_dash.inference.curve import Curve
from sbi_dash.inference.features import Floats
from sbi_dash.inference.infer import infer
from sbi_dash.plots.lesson.densities import observed_values
from sbi_dash.plots.lesson.sharpening import FunnelChart, SumChart
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.wording import counted
from sbi_dash.ui.learn.controls import actions
from sbi_dash.ui.learn.networks import PAPER_METHOD, TRUE_P, network, shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, figure_pane, side_by_side
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor

_MOST = 64


class Terms(NamedTuple):
    """For each neuron: its rate, its own log-likelihood, and the sum up to and including it."""

    rates: Floats
    own: list[Curve]
    totals: list[Curve]


@shared(16)
def _all_terms(seed: int) -> Terms:
    fit = infer(network(TRUE_P, seed)[:_MOST], method=PAPER_METHOD)
    shares = fit.likelihood.shares()
    own, totals = (
        [Curve(fit.curve.p, row, fit.curve.level) for row in rows] for rows in (shares, shares.cumsum(axis=0))
    )
    for curve in own + totals:
        _ = curve.interval  # Cached here, off the event loop.
    return Terms(observed_values(fit.likelihood), own, totals)


def terms(s: int, seed: int) -> Terms:
    rates, own, totals = _all_terms(seed)
    return Terms(rates[:s], own[:s], totals[:s])


class Sharpening(Step):
    words = Words(
        "Add neurons",
        "Each neuron sharpens the log-likelihood",
        "Now read the table the other way. Hold an observed rate fixed, and ask how probable each p makes "
        "it: that is one neuron’s likelihood, and it is broad. The rates of different neurons are nearly "
        "independent, so their log-likelihoods add up. The sum narrows with every neuron, and its peak is "
        "our estimate p̂.",
        (r"\ell(p) = \sum_{i=1}^{s} \log \, \hat{f}(x_i \mid p)",),
        "xᵢ is the rate of neuron i, and its density comes from the table of step 3.",
        (
            "Add neurons one at a time. Does each bring p̂ closer to the truth?",
            "Note the interval’s width at s = 1, 4, 16 and 64. What is the rule?",
        ),
    )
    s = param.Integer(1, bounds=(1, _MOST), label="Observed neurons s", doc="How many terms the sum has.")
    seed = param.Integer(1)
    settings = ("s", "seed")
    compute = terms

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._sum, self._funnel = SumChart(TRUE_P), FunnelChart(TRUE_P)
        buttons = {
            "Add a neuron": ("Observe one more", lambda: self.param.update(s=min(self.s + 1, _MOST))),
            "Another network": (
                "Draw a new graph at the same p",
                lambda: self.param.update(seed=self.seed + 1),
            ),
        }
        self.arrange(
            [actions("Observe", buttons), Slider(self.param.s, (1, _MOST))],
            side_by_side(
                Card(
                    "Log-likelihood",
                    figure_pane(self._sum.figure),
                    caption="Each grey curve is an earlier neuron.",
                ),
                Card(
                    "The estimate so far",
                    figure_pane(self._funnel.figure),
                    caption="Step 6 explains the 95% interval.",
                ),
            ),
            self.tiles,
        )

    def paint(self, result: Terms) -> None:
        total = result.totals[-1]
        self._sum.show(result.own, total)
        self._funnel.show(result.totals)
        low, high = total.interval
        self.tiles.show(
            Tile(
                f"Neuron {self.s} fires at",
                f"{result.rates[-1]:.0f} Hz",
                f"alone it says p = {result.own[-1].p_hat:.3f}",
            ),
            Tile(f"p̂ from {counted(self.s, 'neuron')}", f"{total.p_hat:.4f}", f"the true p is {TRUE_P}"),
            Tile("Width of the interval", f"{high - low:.4f}", wording.span(total.interval)),
        )
