"""Step 8: the model check, on data that do not come from the model."""

from __future__ import annotations

from typing import Any, NamedTuple

import param

from sbi_dash.inference import wording
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.infer import infer
from sbi_dash.inference.lookalike import lookalike
from sbi_dash.plots.contrast import RegularityChart
from sbi_dash.plots.lesson.evidence import EvidenceChart
from sbi_dash.plots.lesson.frame import HEIGHT, enlarge
from sbi_dash.report.blocks import Tone
from sbi_dash.spikes.statistics import TrainStatistics
from sbi_dash.ui.learn.controls import choice
from sbi_dash.ui.learn.faults import FAULTS, NEURONS
from sbi_dash.ui.learn.networks import TRUE_P, shared
from sbi_dash.ui.learn.step import Step, Words
from sbi_dash.ui.parts import Card, Notice, figure_pane, side_by_side
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor


class Trial(NamedTuple):
    fit: Fit
    nearest: TrainStatistics
    verdict: str
    tone: Tone


@shared(48)
def trial(fault: str, strength: int) -> Trial:
    fit = infer(FAULTS[fault].recording(FAULTS[fault].amount(strength / 100)))
    return Trial(fit, lookalike(fit, 1).statistics, *_judged(fit))


def _judged(fit: Fit) -> tuple[str, Tone]:
    """The check's own words, and then the truth, which only a simulation can add."""
    if fit.p is None or fit.interval is None:
        findings = " ".join(finding.text for finding in fit.findings) or f"{fit.reason.capitalize()}."
        unchecked = f"Unchecked, the estimate would be {fit.curve.p_hat:.4f}; the true p is {TRUE_P}."
        return f"{findings} {unchecked}", "error" if fit.verdict == "rejected" else "warning"
    estimate = f"p = {wording.estimate(fit.p, fit.interval, fit.question.level)}."
    if fit.interval[0] <= TRUE_P <= fit.interval[1]:
        return f"{estimate} The interval holds the true p of {TRUE_P}.", "success"
    return (
        f"{estimate} Yet the true p is {TRUE_P}: the check has noticed nothing, and the answer is wrong.",
        "warning",
    )


class Breaking(Step):
    words = Words(
        "Break the model",
        "Break the model, and watch the check",
        "A likelihood has a peak whatever the data, so an estimate alone proves nothing. The dashboard "
        "first asks whether the best-fitting model could have made the data at all. Six tests compare the "
        "firing’s regularity, spread and steadiness with simulations. Some faults are caught at once, but "
        "others look just like another p.",
        (r"\text{reject if } \; \mathbb{P}_{\hat{p}} (D_k \geq d_k) < \alpha_k \; \text{ for any } k",),
        "dₖ is the data’s misfit in test k, and Dₖ a simulation’s. The six αₖ add up to 1%.",
        (
            "Raise the strength. How few missed spikes does the check notice?",
            "Which fault is never caught, yet doubles p? Why can no test see it?",
        ),
    )
    fault: Any = param.Selector(objects=list(FAULTS), label="Fault")
    strength = param.Integer(
        0,
        bounds=(0, 100),
        label="Strength (%)",
        doc="At 0 the model is true. The first figure says what is done.",
    )
    settings = ("fault", "strength")
    compute = trial

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._verdict, self._units, self._tests = (
            Notice(large=True),
            RegularityChart(),
            EvidenceChart(),
        )
        enlarge(self._units.figure).update(height=HEIGHT)
        self._data = Card(
            f"{NEURONS} neurons beside the nearest model", figure_pane(self._units.figure), lines=1
        )
        helps = {name: f"At full strength: {fault.text.format(fault.most)}" for name, fault in FAULTS.items()}
        tests = "A longer bar is stronger evidence against the model."
        self.arrange(
            [Slider(self.param.strength, (0, 100), step=5), choice(self.param.fault, helps, "grid")],
            side_by_side(self._data, Card("The six tests", figure_pane(self._tests.figure), caption=tests)),
            self._verdict,
        )

    def paint(self, result: Trial) -> None:
        fit, fault = result.fit, FAULTS[self.fault]
        done = fault.text.format(fault.amount(self.strength / 100))
        self._data.caption.show(done if self.strength else "Nothing is broken yet. Raise the strength.")
        self._units.show(fit, result.nearest)
        self._tests.show(() if fit.off_table else fit.check.outcomes)
        self._verdict.show(result.verdict, result.tone, title=f"{wording.VERDICTS[fit.verdict]}.")
