"""One study's claims and charts."""

from __future__ import annotations

from itertools import zip_longest

from sbi_dash.plots.study import StudyChart
from sbi_dash.report.studies import READING, claims_grid
from sbi_dash.studies.result import StudyResult
from sbi_dash.ui.parts import Card, figure_pane, html_pane, side_by_side, stack


class StudyView:
    """Any result of the same study is drawn into the same figures, so that drafts do not flicker."""

    def __init__(self, result: StudyResult) -> None:
        self._shown: StudyResult | None = None
        self._claims = html_pane()
        self._charts = [StudyChart(chart) for chart in result.charts]
        self._cards = [
            Card(chart.title, figure_pane(drawn.figure), lines=2)
            for chart, drawn in zip(result.charts, self._charts, strict=True)
        ]
        pairs = zip_longest(self._cards[::2], self._cards[1::2])
        rows = [side_by_side(*filter(None, pair), min_width=420) for pair in pairs]
        claims = Card("The paper’s claims, and what was found", self._claims, caption=READING)
        self.layout = stack(rows[0], claims, *rows[1:])

    def show(self, result: StudyResult) -> None:
        if result is self._shown:
            return
        self._shown, self._claims.object = result, claims_grid(result.claims).html()
        for chart, drawn, card in zip(result.charts, self._charts, self._cards, strict=True):
            drawn.show(chart)
            card.caption.show(chart.caption)
