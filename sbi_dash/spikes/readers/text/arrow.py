"""The fast path: Arrow parses a block of clean lines, and declines any other."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from sbi_dash.spikes.readers.text.dialect import MISSING, SPACES, Dialect
from sbi_dash.spikes.readers.text.lines import Block
from sbi_dash.spikes.readers.text.words import Words, words_of_column

_PARSERS = 3
_LARGE_BLOCK = 3e6  # Arrow's own allocator is faster, but holds some tens of MB.
Parsed = TypeVar("Parsed")
Columns = tuple[dict[int, NDArray[np.float64]], dict[int, Words]]


def ahead(work: Callable[[Block], Parsed], blocks: Iterator[Block]) -> Iterator[tuple[Block, Parsed]]:
    """Arrow releases the GIL, so the next blocks are parsed while the caller deals with this one."""
    with ThreadPoolExecutor(_PARSERS) as pool:
        jobs = ((block, pool.submit(work, block)) for block in blocks)
        waiting = deque(islice(jobs, _PARSERS))
        while waiting:
            block, job = waiting.popleft()
            waiting.extend(islice(jobs, 1))
            yield block, job.result()
    pa.default_memory_pool().release_unused()


def parse(
    data: bytes,
    rows: int,
    width: int,
    dialect: Dialect,
    numbers: Collection[int],
    words: Collection[int] = (),
    quoted: bool = False,
) -> Columns | None:
    """These columns of `rows` lines of `width` cells. None unless all of them are regular."""
    types = {str(index): pa.float64() for index in numbers}
    types |= {str(index): pa.binary() for index in words}
    spaced = dialect.delimiter == SPACES
    try:
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(
                column_names=[str(index) for index in range(width)],
                use_threads=False,
                block_size=len(data) + 1,
            ),
            csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=quoted and '"', ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=list(filter(None, MISSING)) if spaced else [*MISSING, " "],
                decimal_point=dialect.decimal,
            ),
            memory_pool=pa.default_memory_pool() if len(data) > _LARGE_BLOCK else pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != rows or any(column.num_chunks != 1 for column in table.columns):
        return None
    floats = {index: _floats(table[str(index)].chunk(0)) for index in numbers}
    if any(np.isinf(column).any() for column in floats.values()):
        return None
    return floats, {index: words_of_column(table[str(index)].chunk(0)) for index in words}


def _floats(column: pa.Array) -> NDArray[np.float64]:
    """From the buffers, because `to_numpy` imports pandas, which takes a second or two."""
    present, data = column.buffers()
    values = np.frombuffer(data, np.float64, len(column))
    if column.null_count:
        bits = np.unpackbits(np.frombuffer(present, np.uint8), count=len(column), bitorder="little")
        return np.where(bits, values, np.nan)
    return values
