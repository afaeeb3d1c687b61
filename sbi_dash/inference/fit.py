"""The result of `infer`: a verdict first, and an estimate only if the model fits."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, Literal

import sbi_dash
from sbi_dash.cached import cached_property
from sbi_dash.inference import explanation
from sbi_dash.inference.check import Check
from sbi_dash.inference.curve import Curve
from sbi_dash.inference.findings import Finding, failed_tests, rate_out_of_range
from sbi_dash.inference.likelihood import Likelihood
from sbi_dash.inference.methods import DEFAULT
from sbi_dash.inference.question import Question
from sbi_dash.inference.tables.spec import SHORTEST
from sbi_dash.inference.unknown_weight import Surface, fit_surface
from sbi_dash.model.parameters import Model
from sbi_dash.progress import ignore_progress

Verdict = Literal["fits", "rejected", "out-of-range", "too-little-data"]
Interval = tuple[float, float]


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What a recording says about p, given the assumptions in `question.model`.

    Attributes
    ----------
    curve
        The method's log-likelihood; with w unknown, the profile. A diagnostic unless the model fits.
    rate_curve
        The curve from the rates alone, at whose maximum the check was made.
    surface
        The log-likelihood of (p, w), where w was estimated.
    """

    question: Question
    likelihood: Likelihood
    curve: Curve
    rate_curve: Curve
    check: Check
    surface: Surface | None = None

    @property
    def off_table(self) -> bool:
        """Whether the mean rate lies beyond the table, where the check has no law."""
        return (
            self.rate_curve.at_edge
            or not self.check.comparison.in_range
            or not (self.question.w_known or self.surface)
        )

    @cached_property
    def _judgement(self) -> tuple[Verdict, str]:
        grid, (low, high) = self.curve.p, self.rate_curve.interval
        if self.question.steps < SHORTEST:
            return "too-little-data", f"the tables start at {SHORTEST} steps after the start-up"
        if self.off_table:
            return "out-of-range", "the mean rate lies outside the range in which it tells p"
        if not self.check.passed:
            return "rejected", "such spike trains are unlikely at any p"
        if self.question.method != DEFAULT and (self.curve.at_edge or high < grid[0] or low > grid[-1]):
            return "out-of-range", "the maximum is at the edge of the paper's grid"
        if not self.curve.bounded:
            return "too-little-data", "the confidence interval does not close within the table"
        if not self.check.tells_poisson:
            return "too-little-data", "the check could not tell it from Poisson trains with the same rates"
        return "fits", ""

    @property
    def verdict(self) -> Verdict:
        return self._judgement[0]

    @property
    def reason(self) -> str:
        """Why there is no estimate; empty if there is one."""
        return self._judgement[1]

    @property
    def p(self) -> float | None:
        return self.curve.p_hat if self.verdict == "fits" else None

    @property
    def interval(self) -> Interval | None:
        return self.curve.interval if self.verdict == "fits" else None

    @property
    def w(self) -> float | None:
        """As assumed, or as estimated if the model fits."""
        return self.nearest_model.w if self.question.w_known or self.verdict == "fits" else None

    @property
    def w_interval(self) -> Interval | None:
        return self.surface.along.interval if self.surface and self.verdict == "fits" else None

    @property
    def npw(self) -> float | None:
        """n·p·w, which the data determine almost whatever n and w are assumed."""
        return None if self.p is None or self.w is None else self.question.model.n * self.p * self.w

    @cached_property
    def nearest_model(self) -> Model:
        """The model that the check held the data against, whatever the verdict."""
        if self.surface:
            return self.question.model.replace(p=min(self.curve.p_hat, 1), w=self.surface.along.p_hat)
        return self.question.model.replace(p=self.rate_curve.p_hat, w=self.check.comparison.reference.w)

    @cached_property
    def surface_at_hand(self) -> Surface | None:
        """The log-likelihood of (p, w) if no table has to be built for it."""
        asked = self.question
        if not asked.w_known:
            return self.surface
        if asked.lacks_weight_tables or not asked.w_is_tabulated:
            return None
        return fit_surface(asked.features, asked.steps, asked.weight_references(ignore_progress), asked.level)

    @property
    def interval_unknown_w(self) -> Interval | None:
        """The interval for p without assuming w: None unless it is at hand, closes, and the model fits."""
        surface = self.surface_at_hand if self.verdict == "fits" else None
        return (
            surface.profile.interval if surface and surface.check.passed and surface.profile.bounded else None
        )

    @cached_property
    def findings(self) -> list[Finding]:
        """What disagrees with the model."""
        data = self.question.data
        if self.verdict == "out-of-range" and self.off_table:
            return rate_out_of_range(self.check, data.names, data.bin_width)
        return failed_tests(self.check, data.names, data.bin_width) if self.verdict == "rejected" else []

    @property
    def headline(self) -> str:
        """The result in a sentence."""
        return explanation.headline(self)

    @property
    def remarks(self) -> list[str]:
        """What an estimate means and what it rests on."""
        return explanation.remarks(self)

    @property
    def advice(self) -> list[str]:
        """What to look into when there is no estimate."""
        return explanation.advice(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. Nothing in it gives p unless the model fits."""
        asked = self.question
        results = ("verdict", "p", "interval", "w", "w_interval", "npw", "interval_unknown_w", "headline")
        return {name: getattr(self, name) for name in (*results, "remarks", "advice")} | {
            "findings": [asdict(finding) for finding in self.findings],
            "method": asked.method,
            "level": asked.level,
            "n": asked.model.n,
            "variant": asked.model.variant(),
            "units": len(asked.data.names),
            "steps": asked.steps,
        }

    def __str__(self) -> str:
        lines = (*self.findings, *self.advice, *self.remarks)
        return "\n".join([self.headline, *(f"- {line}" for line in lines)])

    def _repr_html_(self) -> str:
        return sbi_dash.as_html(self)

    def __repr__(self) -> str:
        return f"<Fit: {self.headline}>"
