"""Whole `simulate` calls beside the run alone of Brian2's C++ standalone mode, on the same graphs."""

import json
import math
import os
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import sbi_dash as sd
from benchmarks.row import Row, in_turns

ROUNDS = 3
BRIAN_MODEL = Path(__file__).with_name("brian2_model.py")
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+popcnt,+lzcnt"}


class Case(NamedTuple):
    model: sd.Model
    steps: int = 1_000_000
    brian_steps: int = 30_000  # Fewer, to save time: its set-up is not timed, so it loses nothing.
    record_all: bool = False

    def simulate(self, steps: int) -> sd.Run:
        return sd.simulate(self.model, steps=steps, seed=1, record=self.model.n * self.record_all)

    def microseconds(self) -> float:
        start = time.process_time()  # Brian2's own timer counts processor time too.
        self.simulate(self.steps)
        return (time.process_time() - start) / self.steps * 1e6


GRID = [0.005, 0.01, 0.02, 0.05, 0.075, 0.1]
PAPER = [Case(sd.Model(p=p)) for p in GRID]
# Other sizes keep n·p·w at the default's 0.5, or at 0.1 for the sparsest.
OTHERS = {
    "n = 10, p = 0.5, w = 0.1, baseline 0.01": Case(
        sd.Model(n=10, p=0.5, w=0.1, baseline=0.01), 10**6, 10**6
    ),
    "n = 100, p = 0.1, w = 0.05": Case(sd.Model(n=100, p=0.1, w=0.05), 10**6, 200_000),
    "n = 10,000, p = 0.001": Case(sd.Model(n=10_000, p=0.001), 100_000, 5000),
    "n = 10,000, p = 0.005": Case(sd.Model(n=10_000, p=0.005), 20_000, 3000),
    "n = 10,000, p = 0.05, w = 0.001": Case(sd.Model(n=10_000, p=0.05, w=0.001), 10_000, 500),
    "baseline 0.002, decay 0.8": Case(sd.Model(baseline=0.002, decay=0.8)),
    "saturating φ": Case(sd.Model(phi="saturating")),
    "sigmoid φ": Case(sd.Model(phi="sigmoid")),
    "recording all spikes": Case(sd.Model(), 100_000, 100_000, record_all=True),
}


def compare(case: Case, brian_python: str, folder: Path) -> list[float]:
    """Our microseconds a step, and Brian2's."""
    run = case.simulate(case.brian_steps)
    job = case.model.settings() | {"steps": case.brian_steps, "record_all": case.record_all}
    (folder / "job.json").write_text(json.dumps(job))
    np.save(folder / "edges.npy", np.nonzero(run.graph.matrix()))
    command = [brian_python, BRIAN_MODEL, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as brian:

        def brian_microseconds() -> float:
            print(file=brian.stdin, flush=True)
            elapsed, rate = map(float, brian.stdout.readline().split())
            if run.state != "active" or not math.isclose(rate, run.rates.mean(), rel_tol=0.02):
                raise RuntimeError(f"{run} is {run.state} at rate {run.rates.mean()}; Brian2's is {rate}.")
            return elapsed / case.brian_steps * 1e6

        # Brian2 goes first, so that we are not timed while it compiles.
        return in_turns(ROUNDS, brian_microseconds, case.microseconds)[::-1]


def over_range(times: list[float]) -> float:
    """The area under time against p, over the width of the range."""
    return np.trapezoid(times, GRID) / np.ptp(GRID)


def rows(options: Namespace) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        ours, brian = np.transpose([compare(case, options.brian_python, Path(folder)) for case in PAPER])
        what = "A step at n = 1000, mean over p = 0.005 to 0.1; against Brian2"
        yield Row(what, over_range(ours), over_range(brian), "µs", at_least=25)
        worst = np.argmin(brian / ours)
        what = f"The same at p = {GRID[worst]}, where the ratio is lowest"
        yield Row(what, ours[worst], brian[worst], "µs", at_least=10)

        environment = os.environ | AVX2 | {"NUMBA_CACHE_DIR": folder}
        narrow = float(subprocess.check_output([sys.executable, "-m", __name__], env=environment))
        yield Row("The mean over p, compiled for AVX2", narrow, over_range(brian), "µs", at_least=10)

        for what, case in OTHERS.items():
            times = compare(case, options.brian_python, Path(folder))
            yield Row(f"A step, {what}; against Brian2", *times, "µs", at_least=5)


if __name__ == "__main__":  # Numba chooses its processor once, so the row for AVX2 needs a new process.
    PAPER[0].simulate(1)
    print(over_range(in_turns(ROUNDS, *(case.microseconds for case in PAPER))))
