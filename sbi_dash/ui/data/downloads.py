"""The cleaned spikes and the unit table, as downloads."""

from __future__ import annotations

import re
import tempfile
from typing import IO, Any

import param

from sbi_dash.spikes.export import write_spikes, write_unit_table
from sbi_dash.ui.loading.late_component import LateComponent
from sbi_dash.ui.loading.upload import CHUNK_BYTES
from sbi_dash.ui.theme import asset
from sbi_dash.ui.visitor import Visitor

_FILES = {"Download spikes": ("spikes", write_spikes), "Download unit table": ("units", write_unit_table)}
_HELP = ["The selected units' spikes in the chosen time, as CSV", "Every unit's figures, as CSV"]
_SPIKES_WRITTEN_PER_SECOND = 5e6


class Downloads(LateComponent):
    """Writes a nameless temporary file, which the browser fetches a chunk at a time.

    Panel's FileDownload would hold the whole file in memory and send it as one message.
    """

    options = param.Dict(dict(zip(_FILES, _HELP, strict=True)))
    busy = param.Boolean(False)

    _esm = asset("downloads.js")

    def __init__(self, visitor: Visitor) -> None:
        super().__init__(margin=0, align="center")
        self._visitor, self.job = visitor, visitor.job("Writing")
        self._file: IO[bytes] | None = None
        self._file_name = ""
        self.job.param.watch(lambda event: self._finish() if event.new else None, "error")
        visitor.param.watch(lambda _: self._file and self._file.close(), "closed")

    def _handle_msg(self, data: Any) -> None:
        if data == "more" and self._file and not self.job.running:
            self._send_from(self._file)
        elif isinstance(data, str) and data in _FILES and self._visitor.recording and not self.busy:
            self._write(data)

    def _write(self, label: str) -> None:
        (kind, write), recording = _FILES[label], self._visitor.recording
        stem = re.sub(r"\W+", "-", self._visitor.recording_title).strip("-")
        self._file_name, self.busy = f"{stem}-{kind}.csv", True

        def work(_: Any) -> IO[bytes]:
            file = tempfile.TemporaryFile()  # noqa: SIM115 (It stays open until the last chunk has gone.)
            write(recording, file)
            file.seek(0)
            return file

        spikes = sum(len(unit.times) for unit in recording.selected)
        self.job.start(work, self._send_from, seconds=spikes / _SPIKES_WRITTEN_PER_SECOND)

    def _send_from(self, file: IO[bytes]) -> None:
        def send(chunk: bytes) -> None:
            self._send_msg({"chunk": chunk} if chunk else {"name": self._file_name})
            if not chunk:
                self._finish()

        self._file = file
        self.job.start(lambda _: file.read(CHUNK_BYTES), send)

    def _finish(self) -> None:
        if self._file:
            self._file.close()
        self._file, self.busy = None, False
