"""Buttons that write a file on the server and hand it to the browser."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from typing import IO, Any, NamedTuple, cast

import param

from sbi_dash.assets import asset
from sbi_dash.progress import Progress
from sbi_dash.ui.lean import CHUNK_BYTES, LateComponent
from sbi_dash.ui.visitor import Visitor


class File(NamedTuple):
    """Named after `title`, then `ending`. `write` runs in a thread, and takes about `seconds`."""

    title: str
    ending: str
    write: Callable[[IO[bytes]], Any]
    seconds: float = 0


class _Cancellable(NamedTuple):
    file: IO[bytes]
    progress: Progress

    def write(self, data: bytes) -> int:
        self.progress(0)
        return self.file.write(data)


class Downloads(LateComponent):
    """`prepare(label)` says what a button gives. The browser fetches it a chunk at a time.

    Panel's FileDownload would hold the whole file in memory and send it as one message.
    """

    options = param.Dict(doc="Each button's label and its help.")
    busy = param.Boolean(False)

    _esm = asset("downloads.js")

    def __init__(
        self, visitor: Visitor, options: dict[str, str], prepare: Callable[[str], File | None]
    ) -> None:
        super().__init__(options=options, margin=0, align="center")
        self._prepare, self.job = prepare, visitor.job("Writing")
        self._file: IO[bytes] | None = None
        self._file_name = ""
        self.job.param.watch(lambda event: self._finish() if event.new else None, "error")
        visitor.param.watch(lambda _: self._file and self._file.close(), "closed")

    def _handle_msg(self, data: Any) -> None:
        if data == "more" and self._file and not self.job.running:
            self._send_from(self._file)
        elif (
            isinstance(data, str)
            and data in self.options
            and not self.busy
            and (wanted := self._prepare(data))
        ):
            self._write(wanted)

    def _write(self, wanted: File) -> None:
        self._file_name, self.busy = re.sub(r"\W+", "-", wanted.title).strip("-") + wanted.ending, True

        def work(progress: Progress) -> IO[bytes]:
            file = tempfile.TemporaryFile()  # noqa: SIM115 (It stays open until the last chunk has gone.)
            wanted.write(cast(IO[bytes], _Cancellable(file, progress)))
            file.seek(0)
            return file

        self.job.start(work, self._send_from, seconds=wanted.seconds)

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
