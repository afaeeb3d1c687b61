"""One drop of files on its way into a private folder."""

from __future__ import annotations

import re
import shutil
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

from natsort import natsorted

from sbi_dash.caps import how_to_raise
from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import LIMITS, check_limit
from sbi_dash.spikes.wording import counted, listed, shortened
from sbi_dash.ui.lean import CHUNK_BYTES
from sbi_dash.ui.loading.file_sets import completes, title_of, worth_sending
from sbi_dash.ui.serving.memory import release_soon

_SPARE_DISK_BYTES = 200_000_000
_MAX_FOLDERS_DEEP = 16
_LARGE_BYTES = 20_000_000
# Separators, drives and streams of any system, and the names that Windows keeps for devices.
_UNSAFE = re.compile(
    r'[\\:*?"<>|\x00-\x1f\ud800-\udfff]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))|[. ]$', re.I
)


class Upload:
    """The browser offers names and sizes, then sends the `wanted` files end to end, a chunk at a time.

    Nothing is written beyond the sizes that were checked, whatever the browser sends.
    """

    def __init__(self, offer: Any) -> None:
        offered = _checked(offer)
        paths = [path for path, _ in offered]
        self.wanted = natsorted(worth_sending(paths), key=lambda index: str(paths[index]))
        self._sizes = dict(offered[index] for index in self.wanted)
        self.paths = list(self._sizes)
        if not self.paths:
            raise InputError("There are no files in what was dropped, or only hidden ones.")
        if len({str(path).casefold() for path in self.paths}) < len(self.wanted):
            raise InputError(f"{self.title}: Two files have the same name. Drop their folders instead.")
        self.size, self.received = sum(self._sizes.values()), 0
        left = [path.name for path in paths if path not in self._sizes and path.name[0] != "."]
        self.notes = [f"{counted(len(left), 'other file')} not needed or sent: {listed(left, 3)}."] * bool(
            left
        )
        self._unfinished = list(reversed(self._sizes.items()))
        self._check_limit()
        try:
            self._check_room()
            self._folder = tempfile.TemporaryDirectory(prefix="sbi-dash-upload-", ignore_cleanup_errors=True)
        except OSError as error:
            raise InputError(f"{self.title}: The server cannot store it ({error.strerror}).") from None
        self.root = Path(self._folder.name)

    @property
    def title(self) -> str:
        return title_of(self.paths)

    @property
    def complete(self) -> bool:
        return not self._unfinished

    @property
    def next_bytes(self) -> tuple[int, int]:
        return self.received, min(self.received + CHUNK_BYTES, self.size)

    def write(self, chunk: bytes) -> None:
        """Take the bytes that `next_bytes` asked for."""
        start, stop = self.next_bytes
        if len(chunk) != stop - start:
            raise InputError(f"{self.title}: The size changed during the upload. Try again.")
        rest = memoryview(chunk)
        while self._unfinished and (rest or not self._unfinished[-1][1]):
            path, missing = self._unfinished.pop()
            self._append(path, rest[:missing])
            if missing > len(rest):
                self._unfinished.append((path, missing - len(rest)))
            rest = rest[missing:]
        self.received = stop

    def adopt(self, earlier: Upload) -> None:
        """Share the earlier drop's files, if these are further pieces of the same sorter's output."""
        if completes(self.paths, earlier.paths):
            self.size += earlier.size
            self._check_limit()
            self.notes.append(f"{listed(path.name for path in self.paths)} joined the files dropped before.")
            for path in earlier.paths:
                (self.root / path.name).hardlink_to(earlier.root / path)  # Its data may stay loaded.
            self.paths = [*(PurePosixPath(path.name) for path in earlier.paths), *self.paths]

    def delete(self) -> None:
        self._folder.cleanup()
        if self.size >= _LARGE_BYTES and self.complete:
            release_soon()

    def _check_limit(self) -> None:
        most = LIMITS["bytes of data"]
        if self.size > most:
            raise InputError(
                f"{self.title}: This is {file_size(self.size)}, and the limit is {file_size(most)}. "
                "Save the spike times alone, or a part of the recording. "
                f"{how_to_raise('bytes of data')}"
            )

    def _check_room(self) -> None:
        if self.size + _SPARE_DISK_BYTES > shutil.disk_usage(tempfile.gettempdir()).free:
            raise InputError(f"{self.title}: The server's disk has no room for {file_size(self.size)}.")

    def _append(self, path: PurePosixPath, data: memoryview) -> None:
        try:
            for folder in reversed(path.parents[:-1]):  # Never the root, which a cancel may have deleted.
                (self.root / folder).mkdir(exist_ok=True)
            with (self.root / path).open("ab") as file:
                file.write(data)
        except OSError as error:
            raise InputError(f"{shortened(path.name)}: It cannot be stored ({error.strerror}).") from None


def file_size(size: float) -> str:
    name, unit = next((pair for pair in (("GB", 1e9), ("MB", 1e6)) if size >= 0.9995 * pair[1]), ("kB", 1e3))
    return f"{size / unit:.3g} {name}"


def _checked(offer: Any) -> list[tuple[PurePosixPath, int]]:
    check_limit("files", len(offer) if isinstance(offer, list) else 0)
    files = []
    for item in offer if isinstance(offer, list) else [offer]:
        match item:
            case [str(name), int(size)] if size >= 0:
                parts = [_UNSAFE.sub("_", part) for part in name.split("/") if part.strip(". ")]
                files.append((PurePosixPath(*parts[-_MAX_FOLDERS_DEEP:] or ["unnamed"]), size))
            case _:
                raise InputError("The browser's list of files cannot be understood. Reload the page.")
    return files
