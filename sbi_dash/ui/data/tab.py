"""See a recording, and choose the units and the time that inference uses."""

from __future__ import annotations

from functools import partial
from typing import Any

import panel as pn

from sbi_dash.model.examples import EXAMPLES
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.data.controls import RecordingControls
from sbi_dash.ui.data.edits import Editor
from sbi_dash.ui.data.recording_view import RecordingView
from sbi_dash.ui.data.welcome import welcome, welcome_sidebar
from sbi_dash.ui.loading.drop_zone import DropZone
from sbi_dash.ui.loading.examples import open_example
from sbi_dash.ui.parts import heading, stack
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.visitor import Visitor


class DataTab(Tab):
    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor, shows_network=False, needs_run=False, sidebar=[welcome_sidebar()])
        self._view: RecordingView | None = None
        self._editor = Editor(visitor)
        # Hidden rather than removed later on: its drop zone keeps an upload going from any tab.
        self._welcome = welcome(visitor)
        self._layout = stack(self._welcome, gap=0)
        self.follow(self._show, visitor, "recording")

    def __panel__(self) -> pn.Column:
        return self._layout

    def _show(self) -> None:
        if self.visitor.recording is None:
            return
        if self._view is None:
            self._view = RecordingView(self.visitor, self._editor)
            self._welcome.visible = False
            self._layout.append(self._view)
            self.sidebar = self._controls(self._view)
        self._view.refresh()

    def _controls(self, view: RecordingView) -> list[Any]:
        helps = {name: example.description for name, example in EXAMPLES.items()}
        examples = Buttons(
            "Examples",
            helps,
            partial(open_example, self._editor.loader),
            css_classes=["spread-buttons"],
            sizing_mode="stretch_width",
        )
        controls = RecordingControls(self._editor, lambda: view.raster.window)
        return [
            heading("Recording"),
            DropZone(self.visitor),
            controls,
            heading("Simulated examples"),
            examples,
        ]
