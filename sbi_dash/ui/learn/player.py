"""Four neurons that the browser steps and plays."""

from __future__ import annotations

import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import LateComponent


class Player(LateComponent):
    arrows = param.List(doc="Each connection as [from, to], counted from 0.")
    cut = param.List(doc="For each arrow, whether it is out of action.")
    frames = param.List(doc="For each step: who `fired`, the `potentials`, the `chances` and a `text`.")
    window = param.Integer(doc="How many steps the chart of potentials shows, and the first step shown.")
    speed = param.Number(1, doc="Steps a second.")
    active = param.Boolean(doc="Any change pauses it.")
    download_button = param.String(asset("figure-button.html"))

    _esm = asset("learn-player.js")
