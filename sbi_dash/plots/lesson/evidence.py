"""How near each test of the model check is to rejecting."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

from bokeh.models import ColumnDataSource, FactorRange, FixedTicker

from sbi_dash.inference.check import FALSE_ALARMS, Outcome
from sbi_dash.plots.lesson.frame import add_legend, lesson_figure, prune_legend
from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.style import BLUE, GREY, PURPLE, no_data, set_range

_DECADES = 6


class EvidenceChart:
    def __init__(self) -> None:
        tests = [name.capitalize() for name in FALSE_ALARMS]
        rows = FactorRange(factors=tests[::-1])
        self.figure = plot = lesson_figure("Tail probability", "", y_range=rows)
        plot.ygrid.visible = False
        plot.xaxis.ticker = plot.xgrid.ticker = FixedTicker(ticks=[0, 2, 4, _DECADES])
        plot.xaxis.major_label_overrides = {0: "1", 2: "0.01", 4: "10⁻⁴", _DECADES: "≤ 10⁻⁶"}
        self._passing = ColumnDataSource(no_data("y right"))
        self._failing = ColumnDataSource(no_data("y right"), name="failing tests")
        passing = plot.hbar(source=self._passing, height=0.6, color=BLUE)
        failing = plot.hbar(source=self._failing, height=0.6, color=PURPLE)
        limits = [-math.log10(level) for level in FALSE_ALARMS.values()]
        limit = plot.scatter(
            x=limits, y=tests, marker="dash", angle=math.pi / 2, size=24, color=GREY, line_width=3
        )
        add_legend(plot, {"Pass": passing, "Fail": failing, "Limit": limit})
        set_range(plot.x_range, 0, _DECADES + 0.4)
        self._outcomes: Sequence[Outcome] = ()
        give_numbers(passing, partial(self._numbers, failed=False))
        give_numbers(failing, partial(self._numbers, failed=True))
        decoration(limit)

    def _numbers(self, failed: bool) -> Columns:
        shown = [outcome for outcome in self._outcomes if outcome.failed == failed]
        return {
            "Test": [outcome.name.capitalize() for outcome in shown],
            "Tail probability": [outcome.p_value for outcome in shown],
            "Limit": [FALSE_ALARMS[outcome.name] for outcome in shown],
        }

    def show(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes = outcomes
        for source, failed in ((self._passing, False), (self._failing, True)):
            tests, chances, _ = self._numbers(failed).values()
            source.data = {"y": tests, "right": [-math.log10(max(p, 10**-_DECADES)) for p in chances]}
        prune_legend(self.figure)
