"""The sidebar's controls for the network."""

from __future__ import annotations

from typing import Any

import panel as pn
from panel.viewable import Viewer

from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.model_controls import variant_fold
from sbi_dash.ui.parts import Notice, heading, stack
from sbi_dash.ui.presets import PRESETS
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor


class NetworkControls(Viewer):
    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        self._visitor = visitor
        self._draft = visitor.model.replace()  # Controls edit this; the visitor gets copies.
        model = self._draft.param
        helps = {name: preset.help for name, preset in PRESETS.items()}
        self._presets = Buttons("Presets", helps, self._choose, look="grid", sizing_mode="stretch_width")
        self._refusal = Notice()
        self._layout = stack(
            heading("Presets"),
            self._presets,
            heading("Network"),
            Slider(model.n, (2, 20_000), log=True),
            Slider(model.p, (0.001, 1), log=True),
            Slider(model.w, (0.001, 1), log=True),
            heading("Run"),
            Slider(visitor.param.steps, (100, 10**7), log=True, step=0.05),
            self._refusal,
            Slider(visitor.param.seed, (0, 100)),
            variant_fold(self._draft),
            gap=10,
        )
        model.watch(self._publish, list(self._draft.settings()))
        visitor.param.watch(self._follow, ["model", "steps", "refusal"])
        self._follow()

    def _choose(self, name: str) -> None:
        for slider in self._layout.select(Slider):
            slider.problem = ""
        self._visitor.param.update(model=PRESETS[name].model.replace(), steps=PRESETS[name].steps)

    def _publish(self, *_: Any) -> None:
        if self._draft.settings() != self._visitor.model.settings():
            self._visitor.model = self._draft.replace()

    def _follow(self, *_: Any) -> None:
        model, steps = self._visitor.model, self._visitor.steps
        self._draft.param.update(model.settings())
        self._refusal.show(self._visitor.refusal, "error")
        matches = (
            name
            for name, preset in PRESETS.items()
            if (preset.model.settings(), preset.steps) == (model.settings(), steps)
        )
        self._presets.active = next(matches, "")

    def __panel__(self) -> pn.Column:
        return self._layout
