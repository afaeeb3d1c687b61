"""Step 1: the model, on a network small enough to follow by eye."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import param
from numpy.typing import NDArray

from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.plots.lesson.potentials import WINDOW, PotentialChart
from sbi_dash.plots.style import ORANGE
from sbi_dash.ui.learn.controls import choice
from sbi_dash.ui.learn.networks import shared
from sbi_dash.ui.learn.player import Player
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, figure_pane, side_by_side
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor

GRAPH = np.array([[0, 1, 0, 1], [1, 0, 1, 1], [1, 1, 0, 0], [0, 0, 0, 0]], np.bool_)
"""The connections that the paper lists for its figure 2. [j, i] is j → i."""

_HUB = 1  # Every loop passes through it.
_STEPS, _SEED = 301, 1


class Film(NamedTuple):
    graph: NDArray[np.bool_]
    potentials: NDArray[np.float32]
    fired: NDArray[np.bool_]
    frames: list[dict[str, Any]]


@shared(32)
def film(w: float, cut: bool) -> Film:
    model, graph = Model(n=len(GRAPH), w=w, v0=0.1), GRAPH.copy()
    graph[_HUB] &= not cut
    run = simulate(model, steps=_STEPS, seed=_SEED, record=0, graph=graph)
    potentials = run.potentials(range(model.n))
    fired = np.vstack([np.zeros(model.n, np.bool_), run.raster()[:-1]])  # The spikes that led to each V.
    frames = [
        {
            "fired": x.tolist(),
            "potentials": v.tolist(),
            "chances": phi.tolist(),
            "text": _story(graph, x, phi),
        }
        for x, v in zip(fired, potentials.astype(float).round(4), strict=True)
        for phi in [np.minimum(v, 1)]
    ]
    return Film(graph, potentials, fired, frames)


def _story(graph: NDArray[np.bool_], fired: NDArray[np.bool_], chances: NDArray[np.float64]) -> str:
    def neurons(marked: NDArray[np.bool_]) -> str:
        *others, last = map(str, np.flatnonzero(marked) + 1)
        return f"Neurons {', '.join(others)} and {last}" if others else f"Neuron {last}"

    if not chances.any():
        return "Every V is 0: the network has died out for good."
    if not fired.any():
        return "No neuron fired, so every potential stays as it was."
    reached = graph[fired].any(axis=0) & ~fired
    return f"{neurons(fired)} fired and reset to 0." + (
        f" {neurons(reached)} got input." if reached.any() else ""
    )


class FourNeurons(Step):
    words = Words(
        "Four neurons",
        "A network of four neurons",
        "Time runs in steps of 1 ms. In each, a neuron fires with a chance φ that grows with its potential "
        "V. Its spike adds the weight w to every neuron that it points to, and resets its own V to 0. That "
        "is the whole model. Small networks often fall silent for good. This one stays alive because "
        "neurons 1, 2 and 3 pass their spikes round in loops.",
        (
            r"\mathbb{P}(X_{t+1}^{i} = 1) = \varphi(V_t^i) = \min(1, V_t^i)",
            r"V_{t+1}^i = (1 - X_{t+1}^i) (V_t^i + w \sum_{j \to i} X_{t+1}^j)",
        ),
        "X is 1 for a spike, and j → i is a connection.",
        (
            "Press Step until neuron 2 fires. Whose potential rises, and whose falls?",
            "Press Play. Why does neuron 3 fire least?",
            "Cut the outputs of neuron 2, rewind and play. What happens?",
        ),
    )
    w = param.Number(0.2, bounds=(0, 1), label=Model.param.w.label, doc=Model.param.w.doc)
    cut: Any = param.Selector(
        objects={"Intact": False, "Cut": True},
        label="Outputs of neuron 2",
        doc="Every loop passes through them",
    )
    speed = param.Number(2, bounds=(0.2, 20), label="Steps a second", doc="How fast Play runs.")
    settings = ("w", "cut")
    compute = film

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._player = Player(
            arrows=np.argwhere(GRAPH).tolist(),
            window=WINDOW,
            speed=self.param.speed,
            active=self.param.active,
            styles={"--spike": ORANGE},
            sizing_mode="stretch_width",
            margin=0,
        )
        self._chart = PotentialChart(len(GRAPH))
        self._past = Card("Its recent past", figure_pane(self._chart.figure), lines=1)
        graph = "The paper’s figure 2. A neuron fills up as its V rises."
        self.arrange(
            [
                Slider(self.param.w, (0, 0.6)),
                choice(self.param.cut),
                Slider(self.param.speed, (0.5, 10), step=0.5),
            ],
            side_by_side(
                Card("The network now", self._player, caption=graph),
                self._past,
            ),
        )

    def paint(self, result: Film) -> None:
        self._chart.show(result.potentials, result.fired)
        self._player.param.update(frames=result.frames, cut=(~result.graph[GRAPH]).tolist())
        counts = "{}, {}, {} and {}".format(*result.fired.sum(axis=0))
        self._past.caption.show(f"In all {_STEPS - 1} steps they fire {counts} times.")
