"""The place to drop a recording, which any tab may embed."""

from __future__ import annotations

from typing import Any

import panel as pn
import param
from panel.viewable import Viewer

from sbi_dash.assets import asset
from sbi_dash.spikes.limits import LIMITS
from sbi_dash.spikes.wording import shortened
from sbi_dash.ui.lean import LateComponent
from sbi_dash.ui.loading.loader import Loader, loader_of
from sbi_dash.ui.loading.question_form import QuestionForm
from sbi_dash.ui.loading.upload import file_size
from sbi_dash.ui.parts import stack
from sbi_dash.ui.visitor import Visitor


class DropZone(Viewer):
    """Takes files, shows progress and errors, and asks what the files leave open. It adapts to its width."""

    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        loader = loader_of(visitor)
        self._layout = stack(DropTarget(loader), QuestionForm(loader), gap=8)

    def __panel__(self) -> pn.Column:
        return self._layout


class DropTarget(LateComponent):
    """Panel's FileDropper sends every file of a folder, at its own pace, and the server cannot refuse."""

    status = param.Dict()
    limit = param.String(file_size(LIMITS["bytes of data"]))
    most_files = param.Integer(LIMITS["files"])

    _esm = asset("drop-zone.js")

    def __init__(self, loader: Loader) -> None:
        super().__init__(sizing_mode="stretch_width", margin=0)
        self._loader = loader
        loader.param.watch(self._follow, ["status", "question"])
        self._follow()

    def _follow(self, *_: Any) -> None:
        self.status = {"kind": "asking"} if self._loader.question else self._loader.status

    def _handle_msg(self, data: Any) -> None:
        match data:
            case ["offer", str(drop), files]:
                self._loader.offer(drop, files)
            case ["chunk", str(drop), int(start), bytes() | memoryview() as chunk]:
                self._loader.receive(drop, start, bytes(chunk))
            case ["unreadable", str(name)]:
                self._loader.fail(f"{shortened(name)}: The browser cannot read it. Was it moved or changed?")
            case "cancel":
                self._loader.cancel()
