"""What a link says of the loaded recording: which example it is, or only that it was an upload."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import Any

import param

from sbi_dash.ui.visitor import Visitor

UPLOAD = "upload"
EXAMPLE_KEYS = {"fits": "Fits", "bursty": "Bursty", "missed-spikes": "Missed spikes"}
_UPLOADED = (
    "This link was made on an uploaded recording, and links never hold data. "
    "Drop the same file here, and choose its units and time again."
)
_EDITED = "The link’s author had changed this example in the Data tab. Links do not hold such changes."


class LinkedRecording(param.Parameterized):
    data: Any = param.Selector(objects=[None, *EXAMPLE_KEYS, UPLOAD])
    edited = param.Boolean(False)
    loading = param.Boolean(False, doc="The link's example is on its way.")

    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        self._visitor, self._as_loaded, link = visitor, None, visitor.link

        def in_view() -> bool:
            return visitor.tab == "Data" or (visitor.tab, link.text("source")) == ("Inference", "Recording")

        link.bind("data", self, "data", when=in_view)
        link.bind("edited", self, "edited", when=lambda: self.edited and in_view())
        visitor.param.watch(self._follow, ["recording", "loaded"])
        if self.data == UPLOAD:
            link.say(_UPLOADED)
        elif self.data:
            if self.edited:
                link.say(_EDITED)
            self.loading, job = True, visitor.job("Loading the example")
            job.param.watch(lambda event: self._finish(event.new), "error")
            job.start(lambda _: resolve_name("sbi_dash.ui.loading.examples"), self._open)

    def _open(self, examples: Any) -> None:
        from sbi_dash.ui.loading.loader import loader_of  # Slow to import, so only now.

        loader = loader_of(self._visitor)
        examples.open_example(loader, EXAMPLE_KEYS[self.data])
        loader.param.watch(self._failed, "status")

    def _failed(self, event: Any) -> None:
        if self.loading and event.new.get("kind") == "error":
            self._finish(event.new["text"])

    def _finish(self, error: str = "") -> None:
        if error:
            self._visitor.link.say(f"The link’s example could not be opened. {error}")
        self.loading = False

    def _follow(self, *events: Any) -> None:
        visitor = self._visitor
        if any(event.name == "loaded" for event in events):
            self._as_loaded = visitor.recording
        examples = {f"Example: {name.lower()}": key for key, name in EXAMPLE_KEYS.items()}
        data = examples.get(visitor.recording_title, UPLOAD)
        self.param.update(data=data, edited=data != UPLOAD and visitor.recording is not self._as_loaded)
        self._finish()
