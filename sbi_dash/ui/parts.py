"""Text, cards, notices and tiles. All take plain text and escape it.

Each class has a `__panel__`, so it goes into a layout like any component.
"""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import Any

import panel as pn
from bokeh import models
from bokeh.models.ui.panes import Pane

from sbi_dash.report.blocks import Callout, Tile, TileRow, Tone, element
from sbi_dash.ui.figure_downloads import add_download_button
from sbi_dash.ui.lean import Column, Html, Row
from sbi_dash.ui.serving.jobs import Job

# Not `visible`: in Panel 1.9, showing an HTML pane that is not yet drawn breaks off the page's update.
# Both are spelt out, because Bokeh never takes an old style away.
_SHOWN, _HIDDEN = {"display": "block"}, {"display": "none"}


def html_pane(html: str = "", **params: Any) -> pn.pane.HTML:
    defaults = {"sizing_mode": "stretch_width", "margin": 0, "disable_math": True}
    return Html(html, **defaults | params)


def heading(text: str) -> pn.pane.HTML:
    """Names a group of controls in the sidebar."""
    return html_pane(element("heading", text, "h2"))


def stack(*items: Any, gap: int = 12, **params: Any) -> pn.Column:
    return Column(*items, sizing_mode="stretch_width", margin=0, styles={"gap": f"{gap}px"}, **params)


def side_by_side(*cards: Card, min_width: int = 300) -> pn.Row:
    """Equal columns, which wrap on a narrow screen."""
    for card in cards:
        card.layout.styles = {
            "flex": f"1 1 {min_width}px",
            "min-width": "0",
            "align-self": "stretch",
            "height": "auto",
        }
    return Row(*cards, styles={"gap": "12px", "flex-wrap": "wrap"}, sizing_mode="stretch_width", margin=0)


def figure_pane(figure: Any) -> pn.pane.Bokeh:
    """A figure that can be downloaded. See plots/numbers.py for the CSV.

    Within a `Pane` it is laid out alone. Otherwise each new tick label would lay out the whole page.
    """
    add_download_button(figure)
    alone = Pane(elements=[figure], styles={"width": "100%"})
    return pn.pane.Bokeh(models.Column(children=[alone], sizing_mode="stretch_width"), margin=0)


class Caption:
    """A title, and a line that says what is shown. Set `lines` to keep room for a text that changes."""

    def __init__(self, title: str = "", text: str = "", *, lines: int = 0) -> None:
        self._title = title
        self._pane = html_pane(styles={"--lines": str(lines), "min-width": "0"})
        self.show(text)

    def show(self, text: str, *, title: str | None = None) -> None:
        self._title = self._title if title is None else title
        self._pane.object = element("title", self._title, "h2") + element("caption", text or " ")

    def __panel__(self) -> pn.pane.HTML:
        return self._pane


class Card:
    """A titled surface. Change its text through `caption.show`, and its content through `show`."""

    def __init__(
        self, title: str, *content: Any, caption: str = "", lines: int = 0, tools: Iterable[Any] = ()
    ) -> None:
        self.caption = Caption(title, caption, lines=lines)
        head = [self.caption, *tools]
        if tools:
            pane = self.caption.__panel__()
            pane.styles = pane.styles | {"flex": "1 1 150px"}
        wrapping = {"gap": "4px 8px", "flex-wrap": "wrap"}
        self._head = Row(*head, sizing_mode="stretch_width", styles=wrapping) if tools else head[0]
        self.layout = Column(
            self._head, *content, css_classes=["surface"], sizing_mode="stretch_width", margin=0
        )

    def show(self, *content: Any) -> None:
        if list(content) != self.layout.objects[1:]:
            self.layout[1:] = content

    def __panel__(self) -> pn.Column:
        return self.layout


class Notice:
    """A message that takes no room until there is one."""

    def __init__(self, *, large: bool = False) -> None:
        self._pane = html_pane(styles=_HIDDEN, css_classes=["large"] * large)

    def show(self, text: str, tone: Tone = "info", *, title: str = "") -> None:
        """An empty text hides it."""
        html = Callout(text, tone, title).html() if text else ""
        self._pane.param.update(object=html, styles=_SHOWN if text else _HIDDEN)

    def follow(self, *jobs: Job) -> None:
        """Show their errors."""
        for job in jobs:
            job.param.watch(lambda event: self.show(event.new, "error"), "error")

    def __panel__(self) -> pn.pane.HTML:
        return self._pane


class Waiting:
    """Stands where results will be: a spinner with a few words, or the reason why none will come."""

    def __init__(self) -> None:
        self._pane = html_pane(styles=_HIDDEN)

    def show(self, text: str, *, busy: bool = True) -> None:
        """An empty text hides it."""
        html = f'<div class="state{" busy" * busy}" role="status">{escape(text)}</div>'
        self._pane.param.update(object=html, styles=_SHOWN if text else _HIDDEN)

    def __panel__(self) -> pn.pane.HTML:
        return self._pane


class Tiles:
    """A row of headline numbers."""

    def __init__(self, *tiles: Tile) -> None:
        self._pane = html_pane()
        self.show(*tiles)

    def show(self, *tiles: Tile) -> None:
        self._pane.object = TileRow(tiles).html()

    def __panel__(self) -> pn.pane.HTML:
        return self._pane
