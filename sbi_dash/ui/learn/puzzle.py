"""Step 5: guess a hidden p."""

from __future__ import annotations

import secrets
from typing import Any, NamedTuple

import numpy as np
import param

from sbi_dash.inference import wording
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.infer import infer
from sbi_dash.plots.lesson.densities import Density, FamilyChart, observed_values
from sbi_dash.plots.lesson.guesses import GuessChart
from sbi_dash.report.blocks import Tile
from sbi_dash.ui.learn.controls import actions
from sbi_dash.ui.learn.networks import GRID_ENDS, PAPER_METHOD, STEPS, measured, shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, figure_pane, side_by_side
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor

_NEURONS, _PUZZLES, _FIRST_GUESS = 10, 9999, 0.05


class Riddle(NamedTuple):
    true_p: float
    fit: Fit


@shared(64)
def riddle(number: int) -> Riddle:
    """The number fixes p and the seed. It is neither, so no setting of another tab leads to the answer."""
    random = np.random.default_rng([5, number])
    true_p = round(random.uniform(0.015, 0.09), 4)
    sample = measured(true_p, STEPS, int(random.integers(2**32, 2**63)))
    return Riddle(true_p, infer(sample[np.arange(_NEURONS)], method=PAPER_METHOD))


class Puzzle(Step):
    words = Words(
        "Guess p",
        "Guess the hidden p",
        f"Here are the rates of {_NEURONS} neurons from a network whose p is hidden. Move your guess until "
        "the table’s distribution sits on the data. Each guess is scored by its log-likelihood, so as you "
        "look for the best score you are doing maximum likelihood by hand. Everyone with the same puzzle "
        "number, or with the link in your address bar, has the same data.",
        (r"\hat{p} = \underset{p}{\text{arg max}} \; \ell(p)",),
        "ℓ is the log-likelihood of step 4. Only its differences matter.",
        (
            "Find the best score in as few guesses as you can, then press Reveal.",
            "Even the best score misses the true p a little. Why?",
        ),
    )
    number = param.Integer(
        1, bounds=(1, _PUZZLES), label="Puzzle number", doc="The same number gives the same hidden network."
    )
    guess = param.Number(
        _FIRST_GUESS,
        bounds=GRID_ENDS,
        label="Your guess of p",
        doc="The blue distribution is the table’s at the nearest multiple of 0.001.",
    )
    revealed = param.Boolean(False)
    settings = ("number", "guess", "revealed")

    @staticmethod
    def compute(number: int, *_: Any) -> Riddle:
        return riddle(number)

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._guesses: list[float] = []
        self._family, self._scores = FamilyChart("puzzle"), GuessChart()
        self.param.watch(self._start_afresh, "number")
        visitor.link.bind("puzzle", self, "number", when=lambda: True)
        buttons = {
            "Reveal": ("Show the true p, on this screen only", lambda: self.param.update(revealed=True)),
            "New puzzle": ("Pick another number at random", self._pick_another),
        }
        data = "The orange ticks are the observed rates."
        self.arrange(
            [
                Slider(self.param.guess, self.param.guess.bounds, step=0.001),
                actions("Puzzle", buttons),
                Slider(self.param.number, (1, _PUZZLES)),
            ],
            side_by_side(
                Card("Your guess against the data", figure_pane(self._family.figure), caption=data),
                Card("Your scores", figure_pane(self._scores.figure), caption="Higher is better."),
            ),
            self.tiles,
        )

    def _pick_another(self) -> None:
        self.number = 1 + (self.number + secrets.randbelow(_PUZZLES - 1)) % _PUZZLES

    def _start_afresh(self, *_: Any) -> None:
        self._guesses = []
        self.param.update(revealed=False, guess=_FIRST_GUESS)

    def paint(self, result: Riddle) -> None:
        likelihood, curve, true_p = result.fit.likelihood, result.fit.curve, result.true_p
        self._guesses = [*(p for p in self._guesses[-99:] if p != self.guess), self.guess]
        self._family.show(Density.of(likelihood, self.guess), (), observed_values(likelihood).tolist())
        self._scores.show(curve, self._guesses, true_p if self.revealed else None)
        scores = curve.at(np.array(self._guesses))
        guess = Tile("Your guess", f"{self.guess:.4g}", f"scores {scores[-1]:,.1f}".replace("-", "−"))
        if self.revealed:
            best = Tile("Maximum likelihood", f"{curve.p_hat:.4f}", f"95%: {wording.span(curve.interval)}")
            errors = f"you are {abs(self.guess - true_p):.4f} off, p̂ is {abs(curve.p_hat - true_p):.4f}"
            self.tiles.show(guess, best, Tile("True p", f"{true_p:.4f}", errors))
        else:
            best = Tile(
                "Your best so far", f"{self._guesses[scores.argmax()]:.4g}", f"of {len(scores)} tried"
            )
            self.tiles.show(guess, best, Tile("True p", "Hidden", f"puzzle {self.number}"))
