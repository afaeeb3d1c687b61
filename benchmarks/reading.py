"""Time and memory of reading and summarising a CSV, beside `pandas.read_csv` on the same file.

    python benchmarks/reading.py           # 1 and 10 million rows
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

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from sbi_dash import read_spikes
from sbi_dash.spikes.export import write_spikes
from sbi_dash.spikes.gaps import common_gaps
from sbi_dash.spikes.summary import all_notes, unit_table

BYTES_PER_SPIKE = 8


def write_csv(path: Path, spikes: int, units: int, header: bool) -> Path:
    """Poisson trains at 10 Hz, in order of time, at a resolution of 10 µs."""
    rng = np.random.default_rng(0)
    times = rng.exponential(0.1 / units, spikes).cumsum().round(5)
    table = pa.table({"unit": rng.integers(units, size=spikes), "time_s": times})
    csv.write_csv(table, path, csv.WriteOptions(include_header=header))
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


def best_of(repeats: int, work: Callable[[Path], object], small: Path, path: Path) -> list[float]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return np.min(
            [pool.submit(measure, work, small, path).result() for _ in range(repeats)], axis=0
        ).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure reading and writing spike files.")
    parser.add_argument("--large", action="store_true", help="50 million spikes of 5,000 units")
    parser.add_argument("--repeats", type=int, default=2)
    args = parser.parse_args()
    usual = [(10**6, 100, True), (10**7, 100, True), (10**7, 100, False)]
    print("    spikes  units header     MB  CPU (s)  CPU / pandas  elapsed / pandas  memory / spike arrays")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for spikes, units, header in [(5 * 10**7, 5000, True)] if args.large else usual:
            small = write_csv(folder / "small.csv", 10_000, 10, header)
            path = write_csv(folder / "spikes.csv", spikes, units, header)
            pandas_seconds, pandas_cpu, _ = best_of(args.repeats, pd.read_csv, small, path)
            seconds, cpu, memory = best_of(args.repeats, read_and_summarise, small, path)
            print(
                f"{spikes:>10,} {units:>6,} {header!s:>6} {path.stat().st_size / 1e6:>6.0f} {cpu:>8.2f} "
                f"{cpu / pandas_cpu:>13.2f} {seconds / pandas_seconds:>17.2f} "
                f"{memory / (BYTES_PER_SPIKE * spikes):>22.2f}"
            )
        recording = read_spikes(write_csv(folder / "spikes.csv", 5 * 10**6, 100, True))
        start = time.process_time()
        write_spikes(recording, folder / "export.csv")
        print(f"Writing 5 million spikes: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
