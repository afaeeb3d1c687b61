"""Every figure as SVG, PNG and CSV. The browser draws the pictures, and the server writes the numbers."""

from __future__ import annotations

from typing import Any

import param
from bokeh.document import Document
from bokeh.models import Plot
from bokeh.models.dom import HTML

from sbi_dash.assets import asset
from sbi_dash.plots.numbers import as_csv, numbers_of
from sbi_dash.plots.style import DARK, FONT, LIGHT
from sbi_dash.ui.lean import Component
from sbi_dash.ui.serving.jobs import Job

_BUTTON = "figure download"
_ON_PAPER = {
    **dict.fromkeys([DARK.text, DARK.muted, LIGHT.muted], LIGHT.text),
    **{DARK.surface: LIGHT.surface, DARK.line: LIGHT.line, FONT: "Arial, Helvetica, sans-serif"},
}


def add_download_button(figure: Any) -> None:
    """Plain HTML in each plot's corner, so that a figure costs no component of its own."""
    for plot in figure.select({"type": Plot}) if figure is not None else ():
        if not any(element.name == _BUTTON for element in plot.elements):
            plot.elements.append(HTML(html=asset("figure-button.html"), name=_BUTTON))


class FigureDownloads(Component):
    """The one menu of a page, which opens at whichever figure's button was pressed."""

    on_paper = param.Dict(_ON_PAPER, doc="What becomes of the themes' colours and font.")
    ink = param.String(LIGHT.text)

    _esm = asset("figure-downloads.js")

    def __init__(self, document: Document, job: Job) -> None:
        super().__init__(margin=0)
        self._document, self._job = document, job
        job.param.watch(lambda event: self._send_msg({"error": event.new}) if event.new else None, "error")

    def _handle_msg(self, data: Any) -> None:
        plot = self._document.get_model_by_id(data["id"])
        # Read here, since the figure may change while a thread reads it.
        blocks = numbers_of(plot) if isinstance(plot, Plot) else []
        if not blocks:
            self._send_msg({"error": "This figure shows no numbers at present."})
            return
        self._job.start(
            lambda _: as_csv(blocks), lambda text: self._send_msg({"csv": text, "name": data["name"]})
        )
