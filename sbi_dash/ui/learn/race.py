"""Step 7: against the classical method, which finds connections and counts them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import param
from numpy.typing import NDArray

from sbi_dash.inference.infer import infer
from sbi_dash.inference.reconstruction import Reconstruction, perfect_error, reconstruct, true_subgraph
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.plots.lesson.race import ErrorChart, PairChart
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.wording import counted
from sbi_dash.ui.learn.controls import actions, choice
from sbi_dash.ui.learn.networks import TRUE_P, batch_curves, shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, figure_pane, side_by_side
from sbi_dash.ui.visitor import Visitor

_RECORDED = (5, 10, 20)
_SIZES = (*_RECORDED, 100, 1000)


class Heat(NamedTuple):
    """Both methods on the same spike trains."""

    p_hat: float
    found: Reconstruction
    real: NDArray[np.bool_]


class Errors(NamedTuple):
    perfect: list[float]
    simulated: list[float]


@shared(64)
def _heats(number: int, steps: int) -> dict[int, Heat]:
    run = simulate(Model(p=TRUE_P), steps=steps, seed=number + 2, record=max(_RECORDED))
    recordings = {s: run.recording.select(run.recording.names[:s]) for s in _RECORDED}
    return {
        s: Heat(infer(recording).curve.p_hat, reconstruct(recording), true_subgraph(run, recording.names))
        for s, recording in recordings.items()
    }


@shared(1)
def _mean_errors() -> Errors:
    estimates = np.array([[curve.p_hat for curve in batch_curves(1, s, "default")] for s in _SIZES])
    return Errors(
        [perfect_error(TRUE_P, s) for s in _SIZES], np.abs(estimates - TRUE_P).mean(axis=1).tolist()
    )


def race(number: int, steps: int, s: int) -> tuple[Heat, Errors]:
    return _heats(number, steps)[s], _mean_errors()


class Race(Step):
    words = Words(
        "The race",
        "Race against graph reconstruction",
        "The classical way to p is to find the connections among the observed neurons, by cross-correlation, "
        "and count them. That takes a long recording, and even a flawless count has few pairs to go on. "
        "A neuron’s rate, by contrast, reflects all 999 of its possible inputs, seen or not. The price is "
        "trust: simulation needs the right model, with the right n and w.",
        (r"\hat{p}_{\text{graph}} = \frac{N}{s (s - 1)}", r"\text{SE} = \sqrt{\frac{p (1 - p)}{s (s - 1)}}"),
        "N counts the connections. The standard error is that of a perfect count.",
        (
            "Record for longer. When are the connections found, and does that win the race?",
            "Run several races. How many neurons would a perfect count need to match 10 neurons’ rates?",
        ),
    )
    number = param.Integer(1)
    steps: Any = param.Selector(
        default=100_000,
        objects={"10 s": 10_000, "100 s": 100_000, "500 s": 500_000},
        label="Length of the recording",
        doc="Both methods get the same spike trains",
    )
    s: Any = param.Selector(
        default=20,
        objects={str(s): s for s in _RECORDED},
        label="Observed neurons s",
        doc="How many neurons are recorded",
    )
    settings = ("number", "steps", "s")
    compute = race

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._pairs, self._errors = PairChart(), ErrorChart()
        self._pair_card = Card("This race", figure_pane(self._pairs.figure), lines=1)
        self._error_card = Card("On average", figure_pane(self._errors.figure), lines=1)
        again = ("Draw a new graph at the same p", lambda: self.param.update(number=self.number + 1))
        self.arrange(
            [actions("Race", {"Another race": again}), choice(self.param.steps), choice(self.param.s)],
            side_by_side(self._pair_card, self._error_card),
            self.tiles,
        )

    def paint(self, result: tuple[Heat, Errors]) -> None:
        (p_hat, found, real), errors = result
        self._pairs.show(real, found.connected)
        hits, connections = int((real & found.connected).sum()), int(real.sum())
        self._pair_card.caption.show(
            f"Found {hits} of {counted(connections, 'connection')} among {found.pairs} pairs.",
            title=f"Race {self.number}, with a true p of {TRUE_P}",
        )
        self._errors.show(_SIZES, *errors, self.s)
        perfect, simulated = (side[_SIZES.index(self.s)] for side in errors)
        self._error_card.caption.show(
            "Simulation had just 2 s of each of 100 networks.",
            title=f"On average, {perfect / simulated:.0f} times closer at s = {self.s}",
        )
        runners = {
            "Simulation": p_hat,
            "Cross-correlation": found.p_hat,
            "Perfect graph": connections / found.pairs,
        }
        best = min(abs(estimate - TRUE_P) for estimate in runners.values())
        tiles = [
            Tile(name + " · wins" * (error == best), f"{estimate:.4f}", f"off by {error:.4f}")
            for name, estimate in runners.items()
            for error in [abs(estimate - TRUE_P)]
        ]
        if found.too_short:
            tiles[1] = tiles[1]._replace(detail=f"{tiles[1].detail}: too short")
        self.tiles.show(*tiles)
