"""Time and memory of reading and summarising a CSV, beside `pandas.read_csv` on the same file.

Each measurement runs in a fresh process, after imports and a warm-up on a small file. Memory is read
from /proc, so this needs Linux. Other work on the machine disturbs CPU time less than elapsed time.
"""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.row import Row
from sbi_dash import read_spikes
from sbi_dash.spikes.gaps import common_gaps
from sbi_dash.spikes.summary import all_notes, unit_table
from sbi_dash.spikes.wording import counted

BYTES_PER_SPIKE = 8
SAMPLING_RATE = 30_000


class Kind(NamedTuple):
    """`names` is a format for a unit's number. Times have 5 `decimals`, or all, or are `samples`."""

    form: str
    spikes: int = 10**7
    units: int = 100
    header: bool = True
    order: str = "time"
    names: str = "{}"
    decimals: int | None = 5
    samples: bool = False


USUAL = Kind("by time, with a header")
KINDS = [
    USUAL._replace(spikes=10**6),
    USUAL,
    Kind("by time, no header, named units", header=False, names="unit{}"),
    Kind("by unit, with a header, named units", order="unit", names="unit{}"),
    Kind("by unit, no header", header=False, order="unit"),
    Kind("times as samples", samples=True),
    Kind("times with all their digits", decimals=None),
    Kind("names of 24 letters", names="probeA_shank0_cluster{:03}"),
    Kind("in a column per unit", order="columns"),
    Kind("in a single column", units=1, order="columns"),
    USUAL._replace(spikes=5 * 10**7, units=5000),
]


def write_csv(path: Path, kind: Kind) -> Path:
    """Poisson trains at 10 Hz."""
    rng = np.random.default_rng(0)
    times = rng.exponential(0.1 / kind.units, kind.spikes).cumsum()
    ids = rng.integers(kind.units, size=kind.spikes, dtype=np.int16)
    if kind.samples:
        times = (times * SAMPLING_RATE).astype(np.int64)
    elif kind.decimals is not None:
        times = times.round(kind.decimals)
    if kind.order == "unit":
        order = np.argsort(ids, kind="stable")
        ids, times = ids[order], times[order]
    if kind.order == "columns":
        table = pa.table(pd.DataFrame({f"u{n}": pd.Series(times[ids == n]) for n in range(kind.units)}))
    else:
        names = pa.array([kind.names.format(n) for n in range(kind.units)])
        table = pa.table({"unit": names.take(ids), "samples" if kind.samples else "time_s": times})
    csv.write_csv(table, path, csv.WriteOptions(include_header=kind.header, quoting_style="none"))
    return path


def read_and_summarise(path: Path, samples: bool = False) -> object:
    options = {"time_unit": "samples", "sampling_rate": SAMPLING_RATE} if samples else {"time_unit": "s"}
    recording = read_spikes(path, **options)
    return unit_table(recording), all_notes(recording), common_gaps(recording)


def resident_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(work: Callable[[Path], object], small: Path, path: Path) -> tuple[float, float, int]:
    """Elapsed seconds, CPU seconds and the rise in peak memory."""
    work(small)
    before, start, cpu = resident_bytes("VmRSS"), time.perf_counter(), time.process_time()
    work(path)
    return time.perf_counter() - start, time.process_time() - cpu, resident_bytes("VmHWM") - before


def compare(kind: Kind, small: Path, path: Path) -> list[list[float]]:
    """The median figures of pandas and of this package. They take turns, so that both meet the same load."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["pandas", "sbi_dash.spikes.readers.text", "sbi_dash.spikes.summary"])
    readers = pd.read_csv, partial(read_and_summarise, samples=kind.samples)
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        rounds = [
            [pool.submit(measure, work, small, path).result() for work in readers]
            for _ in range(15 if kind.spikes <= 10**7 else 3)
        ]
    return np.median(rounds, axis=0).tolist()


def rows(options: object) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            small = write_csv(
                Path(folder, "small.csv"), kind._replace(spikes=10_000, units=min(kind.units, 10))
            )
            path = write_csv(Path(folder, "spikes.csv"), kind)
            (pandas_seconds, pandas_cpu, _), (seconds, cpu, memory) = compare(kind, small, path)
            size = f"{kind.spikes // 10**6} million spikes of {counted(kind.units, 'unit')}"
            yield Row(f"{size}, {kind.form}; against pandas", seconds, pandas_seconds, "s", 1.5)
            if kind == USUAL:
                yield Row("The same in processor time", cpu, pandas_cpu, "s")
            if kind.form == USUAL.form:
                arrays = BYTES_PER_SPIKE * kind.spikes
                yield Row("Its peak memory; against the spike arrays", memory / 1e6, arrays / 1e6, "MB", 4)
