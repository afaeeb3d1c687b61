"""What is shown when the model fits."""

from __future__ import annotations

from collections.abc import Callable

import panel as pn

from sbi_dash.inference.assumptions import p_against_n, p_against_w
from sbi_dash.inference.explanation import why_no_unknown_w
from sbi_dash.inference.fit import Fit
from sbi_dash.model.run import Run
from sbi_dash.plots.likelihood import CurveChart, ShareChart
from sbi_dash.plots.sampling import SamplingChart
from sbi_dash.plots.surface import AssumptionChart, SurfaceChart
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.inference import summary
from sbi_dash.ui.parts import Card, Tiles, figure_pane, html_pane, side_by_side, stack


class Estimate:
    def __init__(self, estimate_w: Callable[[], object]) -> None:
        self._tiles, self._tests, self._remarks = Tiles(), html_pane(), html_pane()
        self._curve, self._sampling = CurveChart(220), SamplingChart(220)
        self._shares, self._surface = ShareChart(), SurfaceChart()
        self._by_n, self._by_w = AssumptionChart("Assumed n"), AssumptionChart("Assumed w")
        self._curve_card = Card("Log-likelihood", figure_pane(self._curve.figure), lines=1)
        self._sampling_card = Card("Sampling distributions", figure_pane(self._sampling.figure), lines=1)
        self._share_card = Card("Each unit’s share", figure_pane(self._shares.figure), lines=1)
        self._surface_pane = figure_pane(self._surface.figure)
        self._estimate_w = Buttons(
            "Unknown w", {"Estimate w too": "Build the tables for other w"}, lambda _: estimate_w()
        )
        self._surface_card = Card("If w is unknown", self._surface_pane, self._estimate_w, lines=1)
        assumptions = Card(
            "How p̂ moves with the assumptions",
            pn.Row(
                *(figure_pane(chart.figure) for chart in (self._by_n, self._by_w)),
                sizing_mode="stretch_width",
            ),
            caption="Along these lines n·p·w stays about the same. The dot is the present result.",
        )
        self.layout = stack(
            self._tiles,
            side_by_side(self._curve_card, self._sampling_card),
            side_by_side(self._share_card, self._surface_card),
            side_by_side(assumptions, Card("Model check", self._tests, caption=summary.TESTS_CAPTION)),
            Card("What this means", self._remarks),
        )

    def show(self, fit: Fit, source: Run | Recording, units: int) -> None:
        truth = (source.model.p, source.model.w) if isinstance(source, Run) else None
        true_p = truth[0] if truth else None
        self._tiles.show(*summary.tiles(fit, true_p, units))
        self._curve.show(fit.curve, trusted=True, true_p=true_p)
        self._curve_card.caption.show(
            "The interval holds every p whose curve is above the threshold.",
            title="Log-likelihood"
            if fit.question.w_known
            else "Profile log-likelihood, at the best w for each p",
        )
        at_w = "" if fit.question.w_known else f" At w = {fit.check.comparison.reference.w:g}."
        self._sampling_card.caption.show(self._sampling.show(fit) + at_w)
        self._share_card.caption.show(self._shares.show(fit) + at_w)
        self._show_surface(fit, truth)
        self._by_n.show(*p_against_n(fit), fit.question.model.n, fit.curve.p_hat)
        self._by_w.show(*p_against_w(fit), fit.nearest_model.w, fit.curve.p_hat)
        self._tests.object, self._remarks.object = summary.tests(fit), summary.bullets(fit.remarks)

    def _show_surface(self, fit: Fit, truth: tuple[float, float] | None) -> None:
        surface = fit.surface_at_hand
        self._surface_pane.visible, self._estimate_w.visible = bool(surface), fit.question.lacks_weight_tables
        if surface:
            self._surface.show(surface, truth)
            text = "The likelihood surface is a ridge: a larger w makes up for a smaller p."
        else:
            text = f"The interval above assumes w. There is none without: {why_no_unknown_w(fit)}."
        self._surface_card.caption.show(text)
