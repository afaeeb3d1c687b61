"""What the Data tab shows before anything is loaded."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

import panel as pn

from sbi_dash.model.examples import EXAMPLES
from sbi_dash.report.blocks import element
from sbi_dash.spikes.limits import LIMITS
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.loading.drop_zone import DropZone
from sbi_dash.ui.loading.examples import open_example
from sbi_dash.ui.loading.loader import loader_of
from sbi_dash.ui.loading.upload import file_size
from sbi_dash.ui.parts import Card, heading, html_pane, side_by_side, stack
from sbi_dash.ui.visitor import Visitor

_FORMATS = {
    "Kilosort, Phy": "The folder. Only spikes and labels are sent",
    "NWB": "The units table, with its observed intervals",
    "Text, Excel": "A row per spike, a column, row or file per unit, or a 0/1 matrix",
    "MATLAB, NumPy": "v5 to v7.3, .npy and .npz",
    "Neuroscope": ".res and .clu files, with the .xml",
    "Others": "NeuroExplorer, Axion spike lists, NEST",
}
_PROMISES = {
    "Private": "Files go only to the computer that serves this page, and are deleted when you leave",
    "Limits": f"{file_size(LIMITS['bytes of data'])}, {LIMITS['spikes'] // 10**6} million spikes "
    f"and {LIMITS['units']:,} units",
}


def welcome(visitor: Visitor) -> pn.Column:
    def card(name: str) -> Card:
        button = Buttons(
            name, {f"Open “{name}”": "Load this simulated recording"}, partial(choose, name), margin=(4, 0)
        )
        return Card(name, button, caption=EXAMPLES[name].description, lines=2)

    def choose(name: str, _: str) -> None:
        open_example(loader_of(visitor), name)

    text = "Drop in the sorter's output as it is, choose units and time, then check them against the model."
    return stack(
        html_pane(element("headline", "Check your own recording", "h2") + element("lede", text, "p")),
        DropZone(visitor),
        heading("Or try a simulated example"),
        side_by_side(*map(card, EXAMPLES), min_width=200),
        css_classes=["welcome"],
    )


def welcome_sidebar() -> pn.Column:
    return stack(
        heading("What is read"),
        _terms(_FORMATS.items()),
        heading("Your files"),
        _terms(_PROMISES.items()),
        gap=8,
    )


def _terms(pairs: Iterable[tuple[str, str]]) -> pn.pane.HTML:
    items = "".join(element("term", term, "dt") + element("caption", text, "dd") for term, text in pairs)
    return html_pane(f'<dl class="terms">{items}</dl>')
