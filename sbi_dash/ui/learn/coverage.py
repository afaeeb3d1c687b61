"""Step 6: what a confidence level promises."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import param
from numpy.typing import NDArray
from scipy import special

from sbi_dash.inference.features import Floats
from sbi_dash.inference.methods import METHODS
from sbi_dash.plots.lesson.coverage import CoverageChart
from sbi_dash.report.blocks import Tile
from sbi_dash.ui.choice import Choice
from sbi_dash.ui.learn.controls import actions, choice
from sbi_dash.ui.learn.networks import BATCH, PAPER_METHOD, TRUE_P, batch_curves, shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.model_controls import level_parameter
from sbi_dash.ui.parts import Card, figure_pane
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor


class Draw(NamedTuple):
    intervals: Floats
    missed: NDArray[np.bool_]


@shared(256)
def draw(batch: int, s: int, method: str, level: float) -> Draw:
    intervals = np.array([replace(curve, level=level).interval for curve in batch_curves(batch, s, method)])
    return Draw(intervals, (intervals[:, 0] > TRUE_P) | (intervals[:, 1] < TRUE_P))


def usual_misses(level: float) -> tuple[int, int]:
    """The central 95% of the binomial law that honest intervals give."""
    low, high = np.searchsorted(special.bdtr(np.arange(BATCH + 1), BATCH, 1 - level), [0.025, 0.975])
    return int(low), int(high)


class Coverage(Step):
    words = Words(
        "100 intervals",
        "Draw 100 intervals and count the misses",
        "A confidence interval holds every p whose log-likelihood is near the peak. Its level is a promise "
        "about the recipe: repeat the experiment, and 95% of the intervals hold the true p. With a "
        "simulator we can test that. The paper’s methods take neurons to be independent. The default "
        "method also allows for the graph that they share, whose own density is never exactly p.",
        (r"2 \, (\ell(\hat{p}) - \ell(p)) \leq \chi_1^2 (\text{level})",),
        "At 95% the right side is 3.84, so ℓ may fall by 1.92.",
        (
            "Lower the level to 0.8. What do you gain, and what do you lose?",
            "Back at 0.95, observe all 1,000 neurons. Does the promise hold? And with the default method?",
        ),
    )
    batch = param.Integer(1)
    s: Any = param.Selector(
        default=10,
        objects={f"{s:,}": s for s in (1, 5, 10, 20, 100, 1000)},
        label="Observed neurons s",
        doc="How many neurons of each network are recorded",
    )
    method: Any = param.Selector(
        default=PAPER_METHOD,
        objects={title: name for name, title in METHODS.items()},
        label="Method",
        doc="How the log-likelihood is made from the spike trains.",
    )
    level = level_parameter()
    settings = ("batch", "s", "method", "level")
    compute = draw

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._misses: dict[tuple[int, str, float], dict[int, int]] = {}
        self._chart = CoverageChart(TRUE_P)
        again = ("Simulate 100 new networks", lambda: self.param.update(batch=self.batch + 1))
        each = "Each has a graph of its own and 2 s of spikes. All count, whatever the model check says."
        self.arrange(
            [
                actions("Experiments", {"Draw 100 more": again}),
                Slider(self.param.level, (0.5, 0.99)),
                choice(self.param.s),
                Choice(self.param.method),
            ],
            Card("100 independent experiments", figure_pane(self._chart.figure), caption=each),
            self.tiles,
        )

    def paint(self, result: Draw) -> None:
        self._chart.show(*result)
        counts = self._misses.setdefault((self.s, self.method, self.level), {})
        counts[self.batch] = int(result.missed.sum())
        missed, drawn = sum(counts.values()), BATCH * len(counts)
        self.tiles.show(
            Tile("Misses", f"{counts[self.batch]} of {BATCH}", f"in draw {self.batch}"),
            Tile(
                "Promised",
                f"{BATCH * (1 - self.level):.3g}",
                "by chance, {} to {}".format(*usual_misses(self.level)),
            ),
            Tile("All your draws", f"{missed / drawn:.1%}", f"{missed:,} of {drawn:,} missed"),
            Tile("Mean width", f"{np.diff(result.intervals).mean():.2g}", "of an interval"),
        )
