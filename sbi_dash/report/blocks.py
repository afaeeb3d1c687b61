"""What a page is made of. Every block takes plain text and escapes it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple

from bokeh.document import Document
from bokeh.embed import json_item
from bokeh.models import Plot
from bokeh.models.annotations import Legend

from sbi_dash.plots.style import LIGHT, bokeh_theme

Tone = Literal["info", "success", "warning", "error"]


def element(kind: str, text: str, tag: str = "div") -> str:
    """HTML for some plain text. `kind` is a CSS class."""
    return f'<{tag} class="{kind}">{escape(text)}</{tag}>' if text else ""


@dataclass(frozen=True)
class Callout:
    text: str
    tone: Tone
    title: str = ""

    def html(self) -> str:
        body = f"{element('lead', self.title, 'strong')} {escape(self.text)}"
        role = "alert" if self.tone == "error" else "status"
        return f'<div class="notice tone-{escape(self.tone)}" role="{role}">{body}</div>'


@dataclass(frozen=True)
class Bullets:
    items: Sequence[object]

    def html(self) -> str:
        items = "".join(element("", str(item), "li") for item in self.items)
        return f'<ul class="bullets">{items}</ul>' if items else ""


class Tile(NamedTuple):
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class TileRow:
    """Headline numbers."""

    tiles: Sequence[Tile]

    def html(self) -> str:
        cells = ("".join(map(element, Tile._fields, tile)) for tile in self.tiles)
        row = "".join(f'<div class="tile">{cell}</div>' for cell in cells)
        return f'<div class="tiles">{row}</div>'


@dataclass(frozen=True)
class Facts:
    """Names and their values, one a line."""

    values: Mapping[str, str]

    def html(self) -> str:
        pairs = (f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in self.values.items())
        return f"<dl>{''.join(pairs)}</dl>"


@dataclass(frozen=True)
class Code:
    text: str

    def html(self) -> str:
        return element("code", self.text, "pre")


@dataclass(frozen=True)
class Grid:
    """A table. A `folded` one opens on a click and in print.

    `marks` gives each row a CSS class, and `prose` aligns the cells to the left.
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    folded: bool = False
    marks: Sequence[str] = ()
    prose: bool = False

    def html(self) -> str:
        def line(cells: Iterable[object], tag: str, mark: str = "") -> str:
            inside = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
            return f'<tr class="{escape(mark)}">{inside}</tr>'

        marks = self.marks or [""] * len(self.rows)
        body = "".join(line(row, "td", mark) for row, mark in zip(self.rows, marks, strict=True))
        head, kind = line(self.headings, "th"), "figures prose" if self.prose else "figures"
        table = f'<div class="scroll"><table class="{kind}"><thead>{head}</thead>{body}</table></div>'
        if self.folded:
            return f"<details>{element('title', self.title or 'Table', 'summary')}{table}</details>"
        return element("title", self.title, "h3") + table


@dataclass(frozen=True)
class Picture:
    """A Bokeh figure that is in no other document. It takes half the page's width unless it is `wide`."""

    figure: Any
    title: str
    caption: str = ""
    wide: bool = False

    def html(self) -> str:
        words = element("title", self.title, "h3") + element("caption", self.caption)
        plot = f'<div class="plot"></div><script type="application/json">{self._json()}</script>'
        return f'<figure class="{"wide" * self.wide}"><figcaption>{words}</figcaption>{plot}</figure>'

    def _json(self) -> str:
        for plot in self.figure.select(Plot):
            plot.output_backend = "svg"  # Sharp on paper.
        for legend in self.figure.select(Legend):  # Unsized, an SVG swatch would leave the data no room.
            legend.stylesheets = [
                f"svg {{ width: {legend.glyph_width}px; height: {legend.glyph_height}px; }}"
            ]
        document = Document()  # Or Bokeh would copy callbacks from the dashboard's.
        document.add_root(self.figure)
        item = json_item(self.figure, theme=bokeh_theme(LIGHT))
        document.remove_root(self.figure)
        item["doc"].pop("defs", None)  # The classes of any Panel components that happen to be imported.
        return json.dumps(item, separators=(",", ":")).replace("<", "\\u003c")


Block = str | Callout | Bullets | TileRow | Facts | Code | Grid | Picture
