"""One HTML file that opens offline and prints well."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from itertools import groupby

from bokeh.resources import Resources

from sbi_dash import __version__
from sbi_dash.assets import asset
from sbi_dash.plots.style import FONT, LIGHT
from sbi_dash.report.blocks import Block, Picture, element

# The browser itself refuses any request. Bokeh compiles its tick formatters with `eval`.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data:"
)
_STYLES = ("components.css", "inference.components.css", "studies.components.css", "report.css")


@dataclass(frozen=True)
class Section:
    """A string among the blocks is a paragraph. A section without blocks is left out."""

    title: str
    blocks: Sequence[Block]

    def html(self) -> str:
        body = element("", self.title, "h2") + _flow(self.blocks)
        return f"<section>{body}</section>" if self.blocks else ""


def html_page(title: str, sections: Sequence[Section], *, subtitle: str = "") -> str:
    words = element("", title, "h1") + element("subtitle", subtitle, "p")
    header = f"<header>{asset('logo.svg')}<div>{words}</div></header>"
    content = "\n".join(section.html() for section in sections)
    footer = f"<footer>Made with sbi-dash {__version__}</footer>"
    return _document(title, f"<main>{header}\n{content}\n{footer}</main>")


def bare_page(title: str, blocks: Sequence[Block]) -> str:
    """Without header or margins, to be shown inside another page."""
    return _document(title, f'<section class="bare">{_flow(blocks)}</section>')


def _flow(blocks: Sequence[Block]) -> str:
    parts = []
    for pictures, run in groupby(blocks, lambda block: isinstance(block, Picture)):
        html = "\n".join(element("", block, "p") if isinstance(block, str) else block.html() for block in run)
        parts.append(f'<div class="pictures">{html}</div>' if pictures else html)
    return "\n".join(parts)


def _document(title: str, body: str) -> str:
    colours = "".join(f"--{name}: {colour};" for name, colour in asdict(LIGHT).items())
    bokeh = Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw
    scripts = [*(bokeh if "<figure" in body else []), asset("report.js")]
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>:root {{ --font: {FONT}; {colours} }}
{"".join(map(asset, _STYLES))}</style>
</head>
<body>
{body}
{"".join(f"<script>{script}</script>" for script in scripts)}
</body>
</html>
"""
