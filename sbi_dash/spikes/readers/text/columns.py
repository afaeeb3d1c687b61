"""Chosen columns of a table with a row per spike, a block at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.spikes.readers.text import arrow
from sbi_dash.spikes.readers.text.arrow import Columns
from sbi_dash.spikes.readers.text.dialect import SPACES, TRUTHS, Dialect
from sbi_dash.spikes.readers.text.header import Header, filled_width
from sbi_dash.spikes.readers.text.lines import Block, TextFile
from sbi_dash.spikes.readers.text.numbers import single_spaced, too_many_cells
from sbi_dash.spikes.readers.text.roles import Roles
from sbi_dash.spikes.readers.text.words import words_of_cells
from sbi_dash.spikes.wording import shortened

_AXION_FOOTER = re.compile(rb'^"?Well Information', re.MULTILINE | re.IGNORECASE)
_MAYBE_COMMENT = re.compile(rb'\n[ \t]*"?[#%/`]')


def read_columns(
    file: TextFile, dialect: Dialect, header: Header, roles: Roles, plate: bool
) -> Iterator[Columns]:
    numbers = [roles.time, *roles.facts.values()]
    words = [*roles.units, *(c for c in (roles.label, roles.trial, roles.well) if c is not None)]
    # Without a header, the first row says how many columns there are.
    width = max(filled_width(header.names or header.rows[0]), max(numbers + words) + 1)
    blocks = file.blocks(header.first_line)
    parse = partial(_quickly, dialect=dialect, width=width, numbers=numbers, words=words)
    for block, columns in arrow.ahead(parse, _before_footer(blocks) if plate else blocks):
        if columns is None or _has_nameless_spike(columns, roles):
            columns = _carefully(block, dialect, width, roles, numbers, words)
        file.suit_blocks_to(sum(len(column.values) for column in columns[1].values()))
        yield columns


def _before_footer(blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        if footer := _AXION_FOOTER.search(block.unix_data):
            yield Block(block.number, block.unix_data[: footer.start()])
            return
        yield block


def _quickly(
    block: Block, dialect: Dialect, width: int, numbers: list[int], words: list[int]
) -> Columns | None:
    data, mark = block.data, dialect.delimiter.encode()
    if not block.plain and _would_mislead_arrow(block):
        return None
    if data[: data.find(b"\n")].count(mark) == width:
        data = block.unix_data.replace(mark + b"\n", b"\n")  # A separator closes each line, as in NEST 2.
    if dialect.delimiter == SPACES:
        data = single_spaced(block.unix_data)
    return arrow.parse(data, block.count, width, dialect, numbers, words, quoted=not block.plain)


def _would_mislead_arrow(block: Block) -> bool:
    """A comment, or a space before a quotation mark. Looking for a single byte first is much quicker."""
    data = block.data
    if any(sign in data for sign in b"#%/`") and _MAYBE_COMMENT.search(b"\n" + block.unix_data):
        return True
    return b" " in data and b' "' in data


def _has_nameless_spike(columns: Columns, roles: Roles) -> bool:
    numbers, words = columns
    if not roles.units or "" not in words[roles.units[0]].values:
        return False
    names, codes = words[roles.units[0]]
    nameless = np.array([not name for name in names])[codes]
    return not np.isnan(numbers[roles.time][nameless]).all()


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
    return floats, {column: words_of_cells(found) for column, found in texts.items()}
