"""The figures of an estimate with their words, for the dashboard, reports and notebooks."""

from __future__ import annotations

from sbi_dash.inference.assumptions import p_against_n, p_against_w
from sbi_dash.inference.explanation import why_no_unknown_w
from sbi_dash.inference.fit import Fit
from sbi_dash.model.parameters import Model
from sbi_dash.plots.likelihood import CurveChart, ShareChart
from sbi_dash.plots.sampling import SamplingChart
from sbi_dash.plots.surface import AssumptionChart, SurfaceChart
from sbi_dash.report.blocks import Picture

ASSUMPTIONS_CAPTION = "Along these lines n·p·w stays about the same. The dot is the present result."


class EstimateCharts:
    def __init__(self) -> None:
        self.curve, self.sampling = CurveChart(220), SamplingChart(220)
        self.shares, self.surface = ShareChart(), SurfaceChart()
        self.by_n, self.by_w = AssumptionChart("Assumed n"), AssumptionChart("Assumed w")

    def show(self, fit: Fit, truth: Model | None = None) -> dict[str, Picture]:
        """Draw, and name the pictures as the attributes. The surface stays empty unless it is at hand."""
        return self.show_curve(fit, truth) | self.show_details(fit, truth)

    def show_curve(self, fit: Fit, truth: Model | None) -> dict[str, Picture]:
        self.curve.show(fit.curve, trusted=True, true_p=truth.p if truth else None)
        title = (
            "Log-likelihood" if fit.question.w_known else "Profile log-likelihood, at the best w for each p"
        )
        caption = "The interval holds every p whose curve is above the threshold."
        return {"curve": Picture(self.curve.figure, title, caption)}

    def show_details(self, fit: Fit, truth: Model | None) -> dict[str, Picture]:
        asked = fit.question
        self.by_n.show(*p_against_n(fit), asked.model.n, fit.curve.p_hat)
        self.by_w.show(*p_against_w(fit), fit.nearest_model.w, fit.curve.p_hat)
        if surface := fit.surface_at_hand:
            self.surface.show(surface, (truth.p, truth.w) if truth else None)
            ridge = "The likelihood surface is a ridge: a larger w makes up for a smaller p."
        else:
            ridge = f"The interval above assumes w. There is none without: {why_no_unknown_w(fit)}."
        at_w = "" if asked.w_known else f" At w = {fit.check.comparison.reference.w:g}."
        return {
            "sampling": Picture(
                self.sampling.figure, "Sampling distributions", self.sampling.show(fit) + at_w
            ),
            "by_n": Picture(self.by_n.figure, "How p̂ moves with the assumed n", ASSUMPTIONS_CAPTION),
            "by_w": Picture(self.by_w.figure, "How p̂ moves with the assumed w"),
            "shares": Picture(self.shares.figure, "Each unit’s share", self.shares.show(fit) + at_w),
            "surface": Picture(self.surface.figure, "If w is unknown", ridge),
        }
