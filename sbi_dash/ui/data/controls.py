"""The sidebar's controls for a loaded recording."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import panel as pn

from sbi_dash.plots.screen import Window
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.data.edits import Editor, span_of
from sbi_dash.ui.data.number_form import NumberForm
from sbi_dash.ui.parts import Notice, heading, stack

_REVISIONS = {
    "Time unit…": "time_unit",
    "Sampling rate…": "sampling_rate",
    "Well…": "well",
    "Layout…": "layout",
    "Time column…": "time_column",
    "Unit column…": "unit_column",
    "Decimal mark…": "decimal",
    "Variable or sheet…": "variable",
}
_KEEP = "Use only this stretch of time. An empty box means the recording’s own end"
_EXCLUDE = "Leave this stretch of time out"
_BIN_WIDTH = "The time that one step of the model stands for"
_VIEW = {
    "Keep the view": "Use only the time that the raster shows",
    "Exclude the view": "Leave that time out",
}


class RecordingControls:
    """`view` gives the raster's window."""

    def __init__(self, editor: Editor, view: Callable[[], Window | None]) -> None:
        self._editor, self._view = editor, view
        self._range = NumberForm(["From (s)", "To (s)"], "Keep", editor.keep, required=False, help=_KEEP)
        self._bin_width = NumberForm(["Bin width (ms)"], "Set", editor.set_bin_width, help=_BIN_WIDTH)
        self._revisions, self._excluded, self._problem = stack(), stack(), Notice()
        self._layout = stack(
            self._revisions,
            heading("Time"),
            self._range,
            NumberForm(
                ["Exclude from (s)", "Until (s)"],
                "Exclude",
                lambda *ends: editor.exclude(ends),
                help=_EXCLUDE,
            ),
            _grid("The raster's view", _VIEW, self._use_view),
            self._excluded,
            self._bin_width,
            self._problem,
            gap=10,
        )
        editor.param.watch(self._follow, ["edits", "whole"])
        editor.param.watch(lambda event: self._problem.show(event.new, "error"), "problem")
        self._follow()

    def _follow(self, *_: Any) -> None:
        editor, edits = self._editor, self._editor.edits
        if edits is None:
            return
        hints = [f"{round(end, 3):.10g}" for end in span_of(editor.whole)]
        self._range.content = {"values": [edits.start, edits.stop], "hints": hints}
        self._bin_width.content = {"values": [float(f"{1000 * edits.bin_width:.10g}")]}

        revisable = editor.loader.dataset.revisable
        offered = {
            label: "Read the same files with another"
            for label in _REVISIONS
            if _REVISIONS[label] in revisable
        }
        _offer(
            self._revisions,
            "Read differently",
            offered,
            lambda label: editor.loader.revise(_REVISIONS[label]),
        )
        labels = [f"Restore {exclusion.label}" for exclusion in edits.excluded]
        undo = dict.fromkeys(labels, "Use this time again")
        _offer(self._excluded, "Excluded", undo, lambda label: editor.restore(labels.index(label)))

    def _use_view(self, label: str) -> None:
        if window := self._view():
            ends = (round(window.start, 6), round(window.stop, 6))
            self._editor.keep(*ends) if label == "Keep the view" else self._editor.exclude(ends)

    def __panel__(self) -> pn.Column:
        return self._layout


def _grid(label: str, options: dict[str, str], on_click: Callable[[str], Any]) -> Buttons:
    return Buttons(label, options, on_click, css_classes=["spread-buttons"], sizing_mode="stretch_width")


def _offer(place: pn.Column, label: str, options: dict[str, str], on_click: Callable[[str], Any]) -> None:
    """Buttons keep the options that they were made with, so other options need new ones."""
    if [buttons.options for buttons in place.select(Buttons)] != [options]:
        place.param.update(objects=[_grid(label, options, on_click)], visible=bool(options))
