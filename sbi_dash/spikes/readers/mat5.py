"""What a MATLAB v5 to v7 file declares, checked before SciPy reserves memory for it."""

from __future__ import annotations

import math
import struct
import zlib
from collections.abc import Iterator
from itertools import cycle, islice, repeat
from pathlib import Path

from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.blame import damaged

Shapes = Iterator[tuple[tuple[str, ...], tuple[int, ...]]]
"""The path of field names to each cell or struct array, and its shape."""

_HEADER_BYTES, _TAG_BYTES = 128, 8
_MATRIX, _COMPRESSED = 14, 15
_CELL, _STRUCT, _OBJECT, _CHAR, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 16, 17


def container_shapes(path: Path) -> Shapes:
    """Each element starts with its type and byte count, and a compressed one again inside."""
    content = memoryview(path.read_bytes())
    walker = _Walker("<" if content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">")
    for kind, body in walker.elements(content[_HEADER_BYTES:]):
        walker.spend("bytes of data", walker.unpacked_size(body) if kind == _COMPRESSED else len(body))
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, _TAG_BYTES + walker.unpacked_size(body))
            kind, body = next(walker.elements(memoryview(unpacked)))
        if kind == _MATRIX:
            yield from walker.matrix(body, None)


class _Walker:
    def __init__(self, byte_order: str) -> None:
        self._order, self._spent = byte_order, {"bytes of data": 0, "workbook cells": 0}

    def spend(self, what: str, amount: int) -> None:
        self._spent[what] += amount
        check_limit(what, self._spent[what])

    def unpacked_size(self, body: memoryview) -> int:
        return self._integers(zlib.decompressobj().decompress(body[:4096], _TAG_BYTES))[1]

    def elements(self, data: memoryview) -> Iterator[tuple[int, memoryview]]:
        while len(data) >= _TAG_BYTES:
            kind, size = self._integers(data[:_TAG_BYTES])
            if kind >> 16:  # Up to four bytes are packed into the tag.
                yield kind & 0xFFFF, data[4 : 4 + (kind >> 16)]
                size = 0
            elif size > len(data) - _TAG_BYTES and kind != _MATRIX:  # Octave overstates some matrices.
                raise damaged(f"its last variable lacks {size - len(data) + _TAG_BYTES:,} bytes")
            else:
                yield kind, data[_TAG_BYTES : _TAG_BYTES + size]
            data = data[_TAG_BYTES + size + (0 if kind == _COMPRESSED else -size % 8) :]

    def matrix(self, body: memoryview, path: tuple[str, ...] | None) -> Shapes:
        """Its parts are flags, shape and name, a struct's field names, and then the contents."""
        parts = self.elements(body)
        head = [part for _, part in islice(parts, 3)]
        if not head:
            return
        kind = self._integers(head[0])[0] & 0xFF
        shape = () if kind == _OPAQUE else self._integers(head[1])
        path = (_text(head[2]),) if path is None else path
        paths: Iterator[tuple[str, ...]] = repeat(path)
        if kind == _CHAR:  # SciPy fills a text that has no data with spaces.
            self.spend("bytes of data", max(0, math.prod(shape) - len(body)))
        elif kind in (_CELL, _STRUCT, _OBJECT):
            fields = [] if kind == _CELL else self._field_names(parts, kind)
            self.spend("workbook cells", math.prod(shape) * max(len(fields), 1))
            if len(body) < _TAG_BYTES * math.prod(shape) * (1 if kind == _CELL else len(fields)):
                raise damaged(f"an array declares {math.prod(shape):,} cells that are not there")
            paths = cycle([(*path, field) for field in fields] or [path])
            yield path, shape
        if kind in (_CELL, _STRUCT, _OBJECT, _FUNCTION, _OPAQUE):
            for inner in (part for part_kind, part in parts if part_kind == _MATRIX):
                yield from self.matrix(inner, next(paths))

    def _field_names(self, parts: Iterator[tuple[int, memoryview]], kind: int) -> list[str]:
        *_, (_, width), (_, names) = islice(parts, 3 if kind == _OBJECT else 2)
        step = self._integers(width)[0]
        return [_text(names[start : start + step]) for start in range(0, len(names), step or 1)]

    def _integers(self, data: bytes | memoryview) -> tuple[int, ...]:
        return struct.unpack(f"{self._order}{len(data) // 4}I", data)


def _text(data: memoryview) -> str:
    return bytes(data).partition(b"\0")[0].decode("latin-1")
