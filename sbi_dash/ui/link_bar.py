"""A link as the visitor sees it."""

from __future__ import annotations

from typing import Any

import panel as pn
import param

from sbi_dash.assets import asset
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.lean import Component, Row
from sbi_dash.ui.link import Link
from sbi_dash.ui.parts import Notice


class CopyLink(Component):
    """Keeps the address bar in step, and copies it."""

    query = param.String()

    _esm = asset("copy-link.js")

    def __init__(self, link: Link) -> None:
        super().__init__(query=link.query, margin=0)
        link.param.watch(lambda event: self.param.update(query=event.new), "query")


def link_problems(link: Link) -> pn.Row:
    """What could not be taken from the link, until it is dismissed. Empty for a good link."""
    row = Row(visible=False, sizing_mode="stretch_width", margin=(0, 0, 12, 0), styles={"gap": "8px"})
    dismissed: set[str] = set()

    def dismiss(_: str) -> None:
        dismissed.update(link.problems)
        follow()

    notice = Notice()
    button = Buttons("Link", {"Dismiss": "Hide this message"}, dismiss, align="center")

    def follow(*_: Any) -> None:
        text = " ".join(problem for problem in link.problems if problem not in dismissed)
        notice.show(text, "warning")
        if text and not row.objects:
            row[:] = [notice, button]
        row.visible = bool(text)

    link.param.watch(follow, "problems")
    follow()
    return row
