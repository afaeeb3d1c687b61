"""A text file, a block of whole lines at a time."""

from __future__ import annotations

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from sbi_dash.cached import cached_property
from sbi_dash.jit import jit
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.limits import LIMITS, check_limit

_BLOCK = 1 << 19
_USUAL_BLOCK, _LARGEST_BLOCK, _GROWTH = 1 << 22, 1 << 24, 16
_BYTES_A_UNIT = 8000
_LF, _CR, _QUOTE, _HASH, _PERCENT, _SLASH, _TICK = np.frombuffer(b'\n\r"#%/`', np.uint8)
_RUN = 1 << 15
_SAMPLE = 1 << 16
_HEAD_LINES = 300
# In order of preference. Any bytes are valid Latin-1.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
UNDECODABLE = "backslashreplace"  # Names that differ only in such a byte must stay apart.
# `#1` is a unit's name, and `#N/A` and `#DIV/0!` are a spreadsheet's cells.
COMMENT = re.compile(r"""\s*"?(#(?!\d+([,;\t"]|$)|N/A|[A-Z/0]+[!?])|%|//|```)""")


@dataclass(frozen=True)
class Block:
    """Whole lines in UTF-8, with the file's own line ends. The first is line `number` of the file."""

    number: int
    data: bytes

    @cached_property
    def unix_data(self) -> bytes:
        """With a line feed for each line end."""
        return self.data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in self.data else self.data

    @property
    def count(self) -> int:
        return self._survey[0]

    @property
    def plain(self) -> bool:
        """No quotation mark, and no sign with which a comment starts."""
        return self._survey[1]

    @cached_property
    def _survey(self) -> tuple[int, bool]:
        return _survey(np.frombuffer(self.data, np.uint8))

    def lines(self) -> Iterator[tuple[int, str]]:
        lines = (line.rstrip(b"\n").decode(errors=UNDECODABLE) for line in io.BytesIO(self.unix_data))
        return enumerate(lines, self.number)


@jit
def _survey(codes: NDArray[np.uint8]) -> tuple[int, bool]:
    """One pass, where `bytes` would take six. The last byte is a line feed, if there is any."""
    total, marked = int(len(codes) > 0), np.uint8(0)
    for start in range(0, len(codes), _RUN):  # Narrow counters let one instruction take more bytes.
        ends, here, following = np.uint16(0), codes[start:], codes[start + 1 : start + 1 + _RUN]
        for index in range(len(following)):
            code = here[index]
            ends = np.uint16(ends + ((code == _LF) | ((code == _CR) & (following[index] != _LF))))
            starts_comment = (code == _HASH) | (code == _PERCENT) | (code == _SLASH) | (code == _TICK)
            marked = np.uint8(marked | (starts_comment | (code == _QUOTE)))
        total += int(ends)
    return total, not marked


def _encoding_of(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


class TextFile:
    def __init__(self, path: Path, progress: Progress = ignore_progress) -> None:
        self._path, self._progress, self._largest_block = path, progress, _USUAL_BLOCK
        with path.open("rb") as file:
            sample = file.read(_SAMPLE)
        while len(sample) > _SAMPLE // 2 and not sample[-4:].isascii():  # Do not end inside a letter.
            sample = sample[:-4]
        self._encoding, self._only_ascii = _encoding_of(sample), sample.isascii()
        self._needs_decoding = self._encoding != "utf_8" or b"\n" not in sample

    def suit_blocks_to(self, units: int) -> None:
        """Small blocks stay in the processor's cache, but each costs time for every unit in it."""
        self._largest_block = min(max(units * _BYTES_A_UNIT, _USUAL_BLOCK), _LARGEST_BLOCK)

    def blocks(self, first_line: int = 1) -> Iterator[Block]:
        number = 1
        for data in self._pieces():
            # A byte-order mark starts a file; DOS's end mark may close it.
            data = data.removeprefix(BOM_UTF8).removesuffix(b"\x1a")
            block = Block(number, data if data.endswith(b"\n") else data + b"\n")
            number += block.count
            if number > first_line > block.number:
                block = Block(first_line, block.unix_data.split(b"\n", first_line - block.number)[-1])
            if number > first_line:
                yield block

    def _pieces(self) -> Iterator[bytes]:
        """They grow with what has been read: memory stays in proportion."""
        size, longest = self._path.stat().st_size, LIMITS["characters in a line"]
        with io.TextIOWrapper(raw := self._path.open("rb"), self._encoding, UNDECODABLE) as text:
            while (start := raw.tell()) <= size:
                wanted = max(_BLOCK, min(start, size // _GROWTH, self._largest_block))
                if self._needs_decoding:
                    data = (text.read(wanted) + text.readline(longest + 1)).encode()
                else:  # Finding the line's end first spares copying the block.
                    raw.seek(wanted, io.SEEK_CUR)
                    rest = len(raw.readline(longest + 1))
                    raw.seek(start)
                    data = self._in_utf8(raw.read(wanted + rest))
                if not data:
                    return
                check_limit("characters in a line", len(data) - wanted)
                self._progress(start / size)
                yield data

    def _in_utf8(self, data: bytes) -> bytes:
        """A file shows its encoding only with its first special letter, which may come late."""
        if self._only_ascii and not data.isascii():
            self._encoding, self._only_ascii = _encoding_of(data), False
        return data if self._encoding == "utf_8" else data.decode(self._encoding, UNDECODABLE).encode()

    def head(self) -> list[tuple[int, str]]:
        """The first lines that are not blank, with their numbers."""
        lines: list[tuple[int, str]] = []
        filled = 0
        for index, block in enumerate(self.blocks()):
            for number, line in block.lines():
                if line.strip(' \t,;"'):
                    lines.append((number, line))
                    filled += not COMMENT.match(line)
                    if filled == _HEAD_LINES:
                        return lines
            if index >= 7 and filled >= 2:
                break
        return lines
