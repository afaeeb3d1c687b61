"""Time and memory of reading and summarising a CSV, beside `pandas.read_csv` on the same file.

    python benchmarks/reading.py           # 1 million rows, and four kinds of file with 10 million
    python benchmarks/reading.py --large   # 50 million spikes of 5,000 units

Each measurement runs in a fresh process, after imports and a warm-up on a small file. Memory is read
from /proc, so this needs Linux. Other work on the machine disturbs CPU time less than elapsed time.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from sbi_dash import read_spikes
from sbi_dash.spikes.export import write_spikes
from sbi_dash.spikes.gaps import common_gaps
from sbi_dash.spikes.summary import all_notes, unit_table

BYTES_PER_SPIKE = 8


class Kind(NamedTuple):
    spikes: int
    units: int = 100
    header: bool = True
    order: str = "time"
    names: str = "numbers"


USUAL = [
    Kind(10**6),
    Kind(10**7),
    Kind(10**7, header=False, names="text"),
    Kind(10**7, order="unit", names="text"),
    Kind(10**7, header=False, order="unit"),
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
    """The best figures of pandas and of this package. They take turns, so that both meet the same load."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["pandas", "sbi_dash.spikes.readers.text", "sbi_dash.spikes.summary"])
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        rounds = [
            [pool.submit(measure, work, small, path).result() for work in (pd.read_csv, read_and_summarise)]
            for _ in range(repeats)
        ]
    return np.min(rounds, axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure reading and writing spike files.")
    parser.add_argument("--large", action="store_true", help="50 million spikes of 5,000 units")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    print("    spikes  units header order   names   MB", end="  ")
    print("CPU (s)  CPU / pandas  elapsed / pandas  memory / spike arrays")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind in [Kind(5 * 10**7, 5000)] if args.large else USUAL:
            small = write_csv(folder / "small.csv", kind._replace(spikes=10_000, units=10))
            path = write_csv(folder / "spikes.csv", kind)
            (pandas_seconds, pandas_cpu, _), (seconds, cpu, memory) = compare(args.repeats, small, path)
            print(
                f"{kind.spikes:>10,} {kind.units:>6,} {kind.header!s:>6} {kind.order:>5} {kind.names:>7} "
                f"{path.stat().st_size / 1e6:>4.0f} {cpu:>8.2f} {cpu / pandas_cpu:>13.2f} "
                f"{seconds / pandas_seconds:>17.2f} {memory / (BYTES_PER_SPIKE * kind.spikes):>22.2f}",
                flush=True,
            )
        recording = read_spikes(write_csv(folder / "spikes.csv", Kind(5 * 10**6)))
        start = time.process_time()
        write_spikes(recording, folder / "export.csv")
        print(f"Writing 5 million spikes: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
