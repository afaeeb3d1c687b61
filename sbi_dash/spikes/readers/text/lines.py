"""A text file, two megabytes of whole lines at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from sbi_dash.spikes.limits import LIMITS, check_limit

_BLOCK = 1 << 21
_SAMPLE = 1 << 16
_HEAD_LINES = 300
# In order of preference. Any bytes are valid Latin-1.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# `#1` is a unit's name, and `#N/A` and `#DIV/0!` are a spreadsheet's cells.
COMMENT = re.compile(r"""\s*"?(#(?!\d+([,;\t"]|$)|N/A|[A-Z/0]+[!?])|%|//|```)""")


@dataclass(frozen=True)
class Block:
    """Whole lines, each ending in a line feed. The first is line `number` of the file."""

    number: int
    text: str

    @cached_property
    def data(self) -> bytes:
        return self.text.encode()

    @cached_property
    def count(self) -> int:
        return int(
            np.count_nonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))
        )  # Faster than str.count.

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n")[:-1], self.number)


class TextFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            sample = file.read(_SAMPLE)
        while len(sample) > _SAMPLE // 2 and not sample[-4:].isascii():  # Do not end inside a letter.
            sample = sample[:-4]
        matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
        self._encoding = min((match.encoding for match in matches), key=_ENCODINGS.index)

    def blocks(self, first_line: int = 1) -> Iterator[Block]:
        number, longest = 1, LIMITS["characters in a line"]
        with self._path.open(encoding=self._encoding, errors="replace") as file:
            while text := file.read(_BLOCK):
                rest = file.readline(longest + 1)
                check_limit("characters in a line", len(rest))
                # A byte-order mark starts a file; DOS's end mark may close it.
                text = (text + rest).removeprefix("\ufeff").removesuffix("\x1a")
                block = Block(number, text if text.endswith("\n") else text + "\n")
                number += block.count
                if number > first_line > block.number:
                    block = Block(first_line, block.text.split("\n", first_line - block.number)[-1])
                if number > first_line:
                    yield block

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
            if index >= 1 and filled >= 2:
                break
        return lines
