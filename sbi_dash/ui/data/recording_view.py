"""A loaded recording: its figures, notes, raster and units."""

from __future__ import annotations

from functools import partial
from typing import Any

import panel as pn

from sbi_dash.report.blocks import element
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.data.downloads import recording_downloads
from sbi_dash.ui.data.edits import Editor
from sbi_dash.ui.data.overview import Overview
from sbi_dash.ui.data.unit_details import UnitDetails
from sbi_dash.ui.data.unit_table import UnitTable
from sbi_dash.ui.lean import Row
from sbi_dash.ui.parts import Card, Notice, Tiles, html_pane, side_by_side, stack
from sbi_dash.ui.raster_view import RasterView
from sbi_dash.ui.serving.limits import reading_seconds
from sbi_dash.ui.visitor import Visitor

_NEXT = {"Check the model →": "Go to the Inference tab, which uses the selected units and time"}
_RATE_CAPTION = "The rate is the mean of the units in view."
_TABLE_CAPTION = "Tick the units to use (with Shift, a run). Click a heading to sort, or a row for details."


class RecordingView:
    def __init__(self, visitor: Visitor, editor: Editor) -> None:
        self._visitor, self._editor = visitor, editor
        self._overview: Overview | None = None
        self._loaded: Any = None
        self._unit = ""
        self._job, downloads = visitor.job("Summarising"), recording_downloads(visitor)
        self._title, self._tiles = html_pane(align="center"), Tiles()
        self._notes = html_pane(styles={"flex": "1000 1 auto"})  # The card's spare height goes below them.
        self._error, self._gaps, self._nothing = Notice(), Notice(), Notice()
        self._error.follow(self._job, downloads.job)

        self.raster = RasterView(visitor, "Spikes and mean rate")
        self.raster.card.layout.append(html_pane(element("caption", _RATE_CAPTION)))
        self.raster.chart.figure.styles = {"height": "clamp(170px, 100vh - 580px, 400px)"}
        self._table, self._details = UnitTable(editor.select, self._show_unit), UnitDetails(visitor)
        onward = Buttons("Next", _NEXT, self._go_on, css_classes=["primary"], align="center")
        exclude = Buttons(
            "Gaps",
            {"Exclude gaps": "Leave out the times when all units are silent"},
            self._exclude_gaps,
            align="center",
        )
        reset = Buttons("Selection", {"Reset selection": "Select the units as they were read"}, self._reset)
        self._gap_row = _row(self._gaps, exclude, visible=False)
        notes = Card("How it was read", self._notes)
        spikes_and_notes = side_by_side(self.raster.card, notes, min_width=240)
        self.raster.card.layout.styles |= {"flex": "6 1 660px"}
        units = Card("Units", self._table, caption=_TABLE_CAPTION, tools=[reset])
        self._layout = stack(
            _row(self._title, downloads, onward),
            self._error,
            self._tiles,
            self._gap_row,
            self._nothing,
            spikes_and_notes,
            units,
            self._details,
        )
        self.raster.param.watch(self._row_clicked, "row")
        editor.param.watch(self._tick, "edits")

    def __panel__(self) -> pn.Column:
        return self._layout

    def refresh(self) -> None:
        recording, title = self._visitor.recording, self._visitor.recording_title
        if (
            self._loaded is not self._visitor.loaded
        ):  # Other units: what is in view must not be edited meanwhile.
            self._overview = None
            self._table.fill([])
            self._title.object = element("headline", "Summarising…", "h2")
            self._layout.css_classes = ["stale"]
        work = partial(Overview.of, recording, self._overview)
        self._job.start(work, partial(self._paint, title), seconds=reading_seconds(recording))

    def _paint(self, title: str, overview: Overview) -> None:
        earlier, self._overview, self._loaded = self._overview, overview, self._visitor.loaded
        recording = overview.recording
        self._layout.css_classes = []
        self._title.object = element("headline", title, "h2")
        self._tiles.show(*overview.tiles())
        notes = "".join(element("note", note, "li") for note in overview.notes)
        self._notes.object = f'<ul class="notes" tabindex="0">{notes}</ul>'
        self._gap_row.visible = bool(len(overview.gaps))
        if len(overview.gaps):
            self._gaps.show(overview.describe_gaps(), "warning", title=f"{overview.gaps_label}.")
        self._nothing.show(
            "" if overview.source else "No unit is selected. Tick some in the table.", "warning"
        )
        self._draw_raster(overview, earlier)
        self._table.fill(overview.rows)
        self._tick()
        self._show_unit(self._unit if earlier else (recording.selected or recording.units)[0].name)

    def _draw_raster(self, overview: Overview, earlier: Overview | None) -> None:
        """A zoom in time outlasts a change of selection."""
        source, window = overview.source, self.raster.window
        self.raster.card.layout.visible = source is not None
        if source:
            same_time = earlier and self.raster.source and self.raster.source.whole[:2] == source.whole[:2]
            self.raster.show(source, window._replace(low=0, high=source.whole.high) if same_time else None)

    def _tick(self, *_: Any) -> None:
        self._table.tick(self._editor.edits.names)

    def _show_unit(self, name: str) -> None:
        if self._overview:
            self._unit, names = name, self._overview.recording.names
            self.raster.row = names.index(name) if name in names else None
            self._table.mark(name)
            self._details.show(self._overview.recording, name)

    def _row_clicked(self, event: Any) -> None:
        if (
            self._overview
            and event.new is not None
            and (name := self._overview.recording.names[event.new]) != self._unit
        ):
            self._show_unit(name)

    def _exclude_gaps(self, _: str) -> None:
        if self._overview and len(self._overview.gaps) and not self._job.running:
            self._editor.exclude(self._overview.gaps, self._overview.gaps_label)

    def _reset(self, _: str) -> None:
        self._editor.select_as_read()

    def _go_on(self, _: str) -> None:
        self._visitor.tab = "Inference"


def _row(*items: Any, **params: Any) -> pn.Row:
    return Row(*items, sizing_mode="stretch_width", margin=0, styles={"gap": "8px"}, **params)
