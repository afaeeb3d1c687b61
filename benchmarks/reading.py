"""Time and memory of reading and summarising a CSV, beside `pandas.read_csv` on the same file.

Each measurement runs in a fresh process, after imports and a warm-up on a small file. Memory is read
from /proc, so this needs Linux. Other work on the machine disturbs CPU time less than elapsed time.
"""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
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

BYTES_PER_SPIKE = 8


class Kind(NamedTuple):
    spikes: int
    units: int = 100
    header: bool = True
    order: str = "time"
    names: str = "numbers"


KINDS = [
    Kind(10**6),
    Kind(10**7),
    Kind(10**7, header=False, names="text"),
    Kind(10**7, order="unit", names="text"),
    Kind(10**7, header=False, order="unit"),
    Kind(5 * 10**7, 5000),
]


def write_csv(path: Path, kind: Kind) -> Path:
    """Poisson trains at 10 Hz, at a resolution of 10 µs."""
    rng = np.random.default_rng(0)
    times = rng.exponential(0.1 / kind.units, kind.spikes).cumsum().round(5)
    ids = rng.integers(kind.units, size=kind.spikes, dtype=np.int16)
    if kind.order == "unit":
        order = np.argsort(ids, kind="stable")
        ids, times = ids[order], times[order]
    names = pa.array([f"unit{n}" if kind.names == "text" else n for n in range(kind.units)])
    table = pa.table({"unit": names.take(ids), "time_s": times})
    csv.write_csv(table, path, csv.WriteOptions(include_header=kind.header, quoting_style="none"))
    return path


def read_and_summarise(path: Path) -> object:
    recording = read_spikes(path, time_unit="s")
    return unit_table(recording), all_notes(recording), common_gaps(recording)


def resident_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(work: Callable[[Path], object], small: Path, path: Path) -> tuple[float, float, int]:
    """Elapsed seconds, CPU seconds and the rise in peak memory."""
    work(small)
    before, start, cpu = resident_bytes("VmRSS"), time.perf_counter(), time.process_time()
    work(path)
    return time.perf_counter() - start, time.process_time() - cpu, resident_bytes("VmHWM") - before


def compare(repeats: int, small: Path, path: Path) -> list[list[float]]:
    """The median figures of pandas and of this package. They take turns, so that both meet the same load."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["pandas", "sbi_dash.spikes.readers.text", "sbi_dash.spikes.summary"])
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        rounds = [
            [pool.submit(measure, work, small, path).result() for work in (pd.read_csv, read_and_summarise)]
            for _ in range(repeats)
        ]
    return np.median(rounds, axis=0).tolist()


def rows(options: object) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            small = write_csv(Path(folder, "small.csv"), kind._replace(spikes=10_000, units=10))
            path = write_csv(Path(folder, "spikes.csv"), kind)
            (pandas_seconds, pandas_cpu, _), (seconds, cpu, memory) = compare(
                11 if kind.spikes <= 10**7 else 3, small, path
            )
            size = f"{kind.spikes // 10**6} million spikes of {kind.units:,} units"
            form = f"by {kind.order}, {'with' if kind.header else 'no'} header, names as {kind.names}"
            yield Row(f"Read and summarise {size}, {form}; against pandas", seconds, pandas_seconds, "s", 1.5)
            if kind == Kind(10**7):
                yield Row("The same in processor time", cpu, pandas_cpu, "s")
            if kind.header and kind.order == "time":
                arrays = BYTES_PER_SPIKE * kind.spikes
                yield Row("Its peak memory; against the spike arrays", memory / 1e6, arrays / 1e6, "MB", 4)
