"""One visitor's way from dropped files to a recording, which all of their drop zones share."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

import param

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress
from sbi_dash.spikes.questions import Question
from sbi_dash.ui.loading.dataset import Dataset, Draft
from sbi_dash.ui.loading.upload import Upload, file_size
from sbi_dash.ui.serving.jobs import QUEUED
from sbi_dash.ui.serving.lanes import HEAVY_SECONDS
from sbi_dash.ui.visitor import Visitor

_QUICK_BYTES = 2e6  # Even as a workbook or a zip.
_serial_numbers = count(1)
_loaders: dict[Visitor, Loader] = {}


def loader_of(visitor: Visitor) -> Loader:
    if visitor not in _loaders:
        _loaders[visitor] = Loader(visitor)
        visitor.param.watch(lambda _: _loaders.pop(visitor).close(), "closed")
    return _loaders[visitor]


class Loader(param.Parameterized):
    """The visitor's data change only when new ones have been read to the end."""

    dataset = param.Parameter(doc="The loaded `Dataset`, or None.")
    question = param.Parameter(doc="The `Question` that waits for an answer, or None.")
    status = param.Dict({}, doc="Empty when idle; else `kind`, `text`, and perhaps `fraction` and `request`.")

    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        self._visitor, self._job = visitor, visitor.job("Reading")
        self._arriving: Upload | None = None
        self._arrived: Upload | None = None
        self._loaded: Upload | None = None  # Kept, so that its files can be read another way.
        self._draft: Draft | None = None
        self._job.param.watch(self._show_progress, "fraction")
        self._job.param.watch(self._show_queue, "queued")
        self._job.param.watch(lambda event: self.fail(event.new) if event.new else None, "error")

    def offer(self, drop: str, files: Any) -> None:
        """Start on the files that the browser knows as `drop`."""
        self.cancel()
        try:
            self._arriving = Upload(files)
        except InputError as error:
            self.fail(str(error))
        else:
            self._request(drop)

    def receive(self, drop: str, start: int, chunk: bytes) -> None:
        upload, asked = self._arriving, self.status.get("request", {})
        if upload and not self._job.running and (drop, start) == (asked.get("drop"), asked.get("start")):
            self._job.start(lambda _: upload.write(chunk), lambda _: self._request(drop))

    def make(self, text: str, work: Callable[[Progress], Draft]) -> None:
        """Load spikes that come from elsewhere than a drop."""
        self.cancel()
        self.status = {"kind": "busy", "text": text}
        self._job.start(lambda progress: work(progress).read(), self._finish)

    def revise(self, option: str) -> None:
        """Ask again about the loaded data."""
        self.cancel()
        self._draft, self.question = self.dataset.draft, self.dataset.revisable[option]

    def answer(self, value: Any) -> None:
        if self._draft and self.question:
            self._read(self._draft.answered(self.question, value))

    def cancel(self) -> None:
        self._job.drop()
        if self._arriving:
            self._arriving.delete()
        self._arriving = self._draft = None
        self.param.update(question=None, status={})

    def fail(self, message: str) -> None:
        self.cancel()
        kept = " The earlier data are still loaded." if self.dataset else ""
        self.status = {"kind": "error", "text": message + kept}

    def close(self) -> None:
        for upload in filter(None, (self._arriving, self._arrived, self._loaded)):
            upload.delete()

    def _show_progress(self, event: Any) -> None:
        if event.new is not None and self.status.get("kind") == "busy":
            self.status = self.status | {"fraction": event.new}

    def _show_queue(self, event: Any) -> None:
        if self.status.get("kind") == "busy":
            text = self.status["text"].removesuffix(f": {QUEUED}")
            self.status = self.status | {"text": f"{text}: {QUEUED}" if event.new else text}

    def _request(self, drop: str) -> None:
        """Asking for one chunk at a time keeps both the browser's memory and the server's flat."""
        upload = self._arriving
        assert upload
        if upload.complete:
            self._unpack(upload)
            return
        start, stop = upload.next_bytes
        self.status = {
            "kind": "busy",
            "text": f"Uploading {upload.title} ({file_size(upload.size)})",
            "fraction": start / max(upload.size, 1),
            "request": {
                "drop": drop,
                "start": start,
                "stop": stop,
                "files": None if start else upload.wanted,
            },
        }

    def _unpack(self, upload: Upload) -> None:
        if self._arrived:
            upload.adopt(self._arrived)
            if self._arrived is not self._loaded:
                self._arrived.delete()
        self._arriving, self._arrived = None, upload
        self._read(Draft(upload.title, tuple(upload.notes), upload=upload))

    def _read(self, draft: Draft) -> None:
        self.param.update(question=None, status={"kind": "busy", "text": f"Reading {draft.title}"})
        size = draft.upload.size if draft.upload else 0
        self._job.start(draft.read, self._finish, seconds=2 * HEAVY_SECONDS * (size > _QUICK_BYTES))

    def _finish(self, result: tuple[Draft, Dataset | Question]) -> None:
        draft, outcome = result
        if isinstance(outcome, Question):
            self._draft = draft
            self.param.update(question=outcome, status={})
            return
        # A number, because param tells watchers of any other object even if it is the same one.
        loaded = self._visitor.loaded if outcome.same_units_as(self.dataset) else next(_serial_numbers)
        self._draft = None
        for upload in (self._arrived, self._loaded):
            if upload and upload is not draft.upload:
                upload.delete()
        self._arrived = self._loaded = draft.upload
        self.param.update(dataset=outcome, status={})
        self._visitor.param.update(recording=outcome.recording, recording_title=outcome.title, loaded=loaded)
