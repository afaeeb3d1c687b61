"""A section that opens on request. Panel's own tells a screen reader neither its state nor its purpose."""

from __future__ import annotations

import panel as pn
import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import Component


class FoldHead(Component):
    """A button that shows and hides `body`."""

    label = param.String()
    help = param.String()
    open = param.Boolean(False)

    _esm = asset("fold.js")

    def __init__(self, body: pn.Column, help: str) -> None:
        super().__init__(help=help, sizing_mode="stretch_width", margin=0)
        body.visible = False
        self.param.watch(lambda event: body.param.update(visible=event.new), "open")
