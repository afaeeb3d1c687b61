"""How many neurons to record, and for how long, to reach a wanted precision."""

from __future__ import annotations

import panel as pn
import param

from sbi_dash.errors import InputError
from sbi_dash.inference.planning import plan, planning_spec, short_run_steps
from sbi_dash.inference.question import seconds_to_build
from sbi_dash.model.cost import simulation_seconds
from sbi_dash.plots.widths import width_figure
from sbi_dash.progress import Progress
from sbi_dash.ui.model_controls import level_parameter
from sbi_dash.ui.parts import Card, Notice, Tiles, Waiting, figure_pane, heading, side_by_side, stack
from sbi_dash.ui.plan.forecast import Forecast, forecast_of
from sbi_dash.ui.serving.limits import check_cost
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.table_gate import TableGate
from sbi_dash.ui.visitor import Visitor


class PlanTab(Tab):
    precision = param.Number(
        5.0,
        bounds=(0.01, 100),
        label="Precision (± % of p)",
        doc="Half the width of the interval that you want, as a share of p.",
    )
    level = level_parameter()

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor, needs_run=False)
        self._job = job = visitor.job("Planning")
        self._gate, self._answer, self._tiles = TableGate(job), Notice(large=True), Tiles()
        by_s = "The width falls as 1/√s, down to a floor: the graph's own density varies round p."
        by_length = "Time soon stops helping, because neurons differ more than they fluctuate."
        self._by_s, self._by_length = Card("More neurons", caption=by_s), Card("More time", caption=by_length)
        self._results = stack(
            self._answer,
            self._tiles,
            side_by_side(self._by_s, self._by_length),
            visible=False,
        )
        self._waiting = Waiting()
        job.param.watch(lambda _: self._results.param.update(visible=False), ["error", "cancelled"])
        job.param.watch(lambda _: self._show_waiting(job.running), "running")
        self.sidebar = [
            heading("Wanted"),
            Slider(self.param.precision, (0.5, 50), log=True),
            Slider(self.param.level, (0.5, 0.99)),
        ]
        visitor.link.bind("precision", self, "precision")
        visitor.link.bind("plan_level", self, "level")
        self.follow(self._refresh, visitor, "model", "steps")
        self.follow(self._refresh, self, "precision", "level")

    def __panel__(self) -> pn.Column:
        return stack(self._gate, self._waiting, self._results)

    def _show_waiting(self, running: bool) -> None:
        self._waiting.show("Working out the plan…" if running and not self._results.visible else "")

    def _refresh(self) -> None:
        model, steps, level, precision = self.visitor.model, self.visitor.steps, self.level, self.precision

        def work(progress: Progress) -> Forecast:
            return forecast_of(plan(model, level=level, progress=progress), steps, model.p * precision / 50)

        def proceed(seconds: float) -> None:
            self._results.visible &= not seconds
            self._gate.start(work, self._paint, seconds)

        def price(progress: Progress) -> float:
            return seconds_to_build([planning_spec(model, progress)])

        self._gate.clear()
        try:
            check_cost(model, short_run_steps(model), fixed_length=True)
        except InputError as error:
            self._job.drop(str(error))
        else:
            seconds = simulation_seconds(model, short_run_steps(model))
            self._gate.start(price, proceed, other_seconds=seconds)

    def _paint(self, forecast: Forecast) -> None:
        self._answer.show(forecast.sentence, "success" if forecast.needed else "warning")
        self._tiles.show(*forecast.tiles)
        self._by_s.show(figure_pane(width_figure("Observed neurons s", *forecast.by_s, forecast.wanted)))
        self._by_length.show(figure_pane(width_figure("Duration (s)", *forecast.by_length, forecast.wanted)))
        self._results.visible = True
