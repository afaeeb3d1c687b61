"""The verdict, followed by the figures that suit it and a second opinion."""

from __future__ import annotations

from collections.abc import Callable

import panel as pn

from sbi_dash.cached import cached_property
from sbi_dash.inference.fit import Fit
from sbi_dash.model.run import Run
from sbi_dash.report import summary
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.inference.disagreement import Disagreement
from sbi_dash.ui.inference.estimate import Estimate
from sbi_dash.ui.inference.second_opinion import SecondOpinion
from sbi_dash.ui.inference.take_away import TakeAway
from sbi_dash.ui.lean import Row
from sbi_dash.ui.parts import html_pane, stack
from sbi_dash.ui.serving.afterwards import Afterwards
from sbi_dash.ui.visitor import Visitor


class Results:
    def __init__(self, visitor: Visitor, estimate_w: Callable[[], object]) -> None:
        self._visitor, self._estimate_w, self._take_away = visitor, estimate_w, TakeAway(visitor)
        self._afterwards = Afterwards(visitor.schedule)
        self._shown: Estimate | Disagreement | None = None
        self._verdict = html_pane(css_classes=["large"], styles={"flex": "1 1 400px"})
        head = Row(
            self._verdict,
            self._take_away.buttons,
            sizing_mode="stretch_width",
            margin=0,
            styles={"gap": "8px 12px", "flex-wrap": "wrap"},
        )
        self._views, self._second_opinion = stack(gap=0), SecondOpinion(visitor)
        self.layout = stack(head, self._take_away.problem, self._views, self._second_opinion, visible=False)

    @cached_property
    def _estimate(self) -> Estimate:
        return Estimate(self._estimate_w)

    @cached_property
    def _disagreement(self) -> Disagreement:
        return Disagreement(self._visitor)

    def show(self, fit: Fit, *, source: Run | Recording, units: int) -> None:
        """`units` is how many the source has, of which the fit may use fewer."""
        self._verdict.object = summary.verdict(fit).html()
        self._take_away.offer(fit, source)
        view = self._estimate if fit.verdict == "fits" else self._disagreement
        stays_in_view = self.layout.visible and view.layout in self._views.objects and view.layout.visible
        self._stop_comparing()
        self._shown = view
        view.show(fit, source, units)
        if view.layout not in self._views.objects:
            self._views.append(view.layout)
        for part in self._views.objects:
            part.visible = part is view.layout

        def show_the_rest() -> None:
            if isinstance(view, Estimate):
                view.show_details(fit, source)
            self._second_opinion.show(fit, source)

        # Figures that are about to appear must not do so with an earlier result in them.
        if stays_in_view:
            self._afterwards.do(show_the_rest)
        else:
            self._afterwards.drop()
            show_the_rest()
        self.layout.param.update(visible=True, css_classes=[])

    def withdraw(self, *, hide: bool) -> None:
        """Hide or grey out a result that no longer answers the question."""
        self._afterwards.drop()
        self._second_opinion.stop()
        self._stop_comparing()
        self.layout.param.update({"visible": False} if hide else {"css_classes": ["outdated"]})

    def _stop_comparing(self) -> None:
        if isinstance(self._shown, Disagreement):
            self._shown.stop()

    def __panel__(self) -> pn.Column:
        return self.layout
