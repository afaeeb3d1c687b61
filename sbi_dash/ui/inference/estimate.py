"""What is shown when the model fits."""

from __future__ import annotations

from collections.abc import Callable

from sbi_dash.inference.fit import Fit
from sbi_dash.model.run import Run
from sbi_dash.report import summary
from sbi_dash.report.blocks import Bullets, Picture, TileRow
from sbi_dash.report.estimate_charts import ASSUMPTIONS_CAPTION, EstimateCharts
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.lean import Row
from sbi_dash.ui.parts import Card, figure_pane, html_pane, side_by_side, stack


class Estimate:
    def __init__(self, estimate_w: Callable[[], object]) -> None:
        self._tiles, self._tests, self._remarks = html_pane(), html_pane(), html_pane()
        self._charts = charts = EstimateCharts()
        self._surface_pane = figure_pane(charts.surface.figure)
        self._estimate_w = Buttons(
            "Unknown w", {"Estimate w too": "Build the tables for other w"}, lambda _: estimate_w()
        )
        # Their titles and captions come with the pictures.
        self._cards = cards = {
            "curve": Card("", figure_pane(charts.curve.figure), lines=1),
            "sampling": Card("", figure_pane(charts.sampling.figure), lines=1),
            "shares": Card("", figure_pane(charts.shares.figure), lines=1),
            "surface": Card("", self._surface_pane, self._estimate_w, lines=1),
        }
        assumptions = Card(
            "How p̂ moves with the assumptions",
            Row(
                *(figure_pane(chart.figure) for chart in (charts.by_n, charts.by_w)),
                sizing_mode="stretch_width",
            ),
            caption=ASSUMPTIONS_CAPTION,
        )
        self.layout = stack(
            self._tiles,
            side_by_side(cards["curve"], cards["sampling"]),
            side_by_side(cards["shares"], cards["surface"]),
            side_by_side(assumptions, Card("Model check", self._tests, caption=summary.TESTS_CAPTION)),
            Card("What this means", self._remarks),
        )

    def show(self, fit: Fit, source: Run | Recording, units: int) -> None:
        """The numbers and the curve."""
        truth = source.model if isinstance(source, Run) else None
        self._tiles.object = TileRow(summary.tiles(fit, truth.p if truth else None, units)).html()
        self._describe(self._charts.show_curve(fit, truth))

    def show_details(self, fit: Fit, source: Run | Recording) -> None:
        self._describe(self._charts.show_details(fit, source.model if isinstance(source, Run) else None))
        self._surface_pane.visible = bool(fit.surface_at_hand)
        self._estimate_w.visible = fit.question.lacks_weight_tables
        self._tests.object, self._remarks.object = summary.tests(fit).html(), Bullets(fit.remarks).html()

    def _describe(self, pictures: dict[str, Picture]) -> None:
        for name in pictures.keys() & self._cards.keys():
            self._cards[name].caption.show(pictures[name].caption, title=pictures[name].title)
