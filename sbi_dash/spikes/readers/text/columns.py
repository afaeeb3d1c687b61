"""Chosen columns of a table with a row per spike, a block at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.spikes.readers.text import arrow
from sbi_dash.spikes.readers.text.arrow import Columns, Words
from sbi_dash.spikes.readers.text.dialect import SPACES, TRUTHS, Dialect
from sbi_dash.spikes.readers.text.header import Header, filled_width
from sbi_dash.spikes.readers.text.lines import Block, TextFile
from sbi_dash.spikes.readers.text.numbers import too_many_cells
from sbi_dash.spikes.readers.text.roles import Roles
from sbi_dash.spikes.wording import shortened

_AXION_FOOTER = re.compile(r'^"?Well Information', re.MULTILINE | re.IGNORECASE)


def read_columns(
    file: TextFile, dialect: Dialect, header: Header, roles: Roles, plate: bool
) -> Iterator[Columns]:
    numbers = [roles.time, *roles.facts.values()]
    words = [*roles.units, *(c for c in (roles.label, roles.trial, roles.well) if c is not None)]
    # Without a header, the first row says how many columns there are.
    width = max(filled_width(header.names or header.rows[0]), max(numbers + words) + 1)
    blocks = file.blocks(header.first_line)
    # Arrow releases the GIL, so it parses the next block while this one is being grouped.
    with ThreadPoolExecutor(1) as parser:
        jobs = (
            (block, parser.submit(_quickly, block, dialect, width, numbers, words))
            for block in (_before_footer(blocks) if plate else blocks)
        )
        upcoming = next(jobs, None)
        while upcoming:
            (block, job), upcoming = upcoming, next(jobs, None)
            columns = job.result()
            if columns is None or _has_nameless_spike(columns, roles):
                columns = _carefully(block, dialect, width, roles, numbers, words)
            yield columns


def _before_footer(blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        if footer := _AXION_FOOTER.search(block.text):
            yield Block(block.number, block.text[: footer.start()])
            return
        yield block


def _quickly(
    block: Block, dialect: Dialect, width: int, numbers: list[int], words: list[int]
) -> Columns | None:
    text, mark = block.text, dialect.delimiter
    # Both tests are quick where, as usual, they find nothing.
    if any(sign in text and re.search(rf'(?m)^\s*"?{sign}', text) for sign in "#%/`"):
        return None
    if '"' in text and ' "' in text:
        return None
    if text[: text.find("\n")].count(mark) == width:
        text = text.replace(f"{mark}\n", "\n")  # A separator closes each line, as in NEST 2.
    if mark == SPACES and ("\t" in text or "  " in text or "\n " in text or " \n" in text):
        return None
    return arrow.parse(
        block.data if text is block.text else text.encode(), block.count, width, dialect, numbers, words
    )


def _has_nameless_spike(columns: Columns, roles: Roles) -> bool:
    numbers, words = columns
    return any(
        not np.isnan(numbers[roles.time][words[unit].codes == code]).all()
        for unit in roles.units[:1]
        for code, name in enumerate(words[unit].values)
        if not name
    )


def _carefully(
    block: Block, dialect: Dialect, width: int, roles: Roles, numbers: list[int], words: list[int]
) -> Columns:
    """Slower than Arrow, but passes over comments and empty rows, and says where a fault is."""
    values: dict[int, list[float]] = {column: [] for column in numbers}
    texts: dict[int, list[str]] = {column: [] for column in words}
    needed = [roles.time, *roles.units[:1]]
    for line, cells in dialect.rows(block):
        if len(cells) > width and filled_width(cells) > width:
            raise too_many_cells(line)
        if min(needed) < len(cells) <= max(needed):
            raise InputError(f"Line {line:,} ('{shortened(' '.join(cells))}') lacks a unit or a time.")
        cells += [""] * (width - len(cells))
        if cells[roles.time] in TRUTHS:
            raise InputError(f"Line {line:,} has {cells[roles.time]} in place of a time.")
        for column in numbers:
            values[column].append(dialect.value(cells[column], line, column))
        for column in words:
            texts[column].append(cells[column])
        if not cells[needed[-1]] and dialect.is_number(cells[roles.time]):
            raise InputError(f"Line {line:,} has a spike time but no unit.")
    floats = {column: np.array(found, np.float64) for column, found in values.items()}
    return floats, {column: _encoded(found) for column, found in texts.items()}


def _encoded(cells: list[str]) -> Words:
    known: dict[str, int] = {}
    codes = np.array([known.setdefault(cell, len(known)) for cell in cells], np.int32)
    return Words(list(known), codes)
