"""Time the simulator beside Brian2's C++ standalone mode, on one core.

    python benchmarks/simulator.py --peer "BRIAN_PYTHON brian2_peer.py" [--avx2]

The peer command takes `--p` and prints JSON with `us_per_step`, its time without set-up or compiling.
Ours is the whole `simulate` call, with drawing the graph and counting every neuron's spikes.
"""

import argparse
import json
import os
import shlex
import subprocess
import time
from statistics import median

STEPS = 1_000_000
ROUNDS = 3
GRID = [0.005, 0.01, 0.02, 0.05, 0.075, 0.1]

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--peer", required=True)
parser.add_argument("--avx2", action="store_true", help="compile our kernel for a processor without AVX-512")
args = parser.parse_args()
if args.avx2:
    os.environ |= {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+popcnt,+lzcnt"}

import numpy as np  # noqa: E402

import sbi_dash as sd  # noqa: E402


def microseconds(p):
    start = time.perf_counter()
    sd.simulate(sd.Model(p=p), steps=STEPS, seed=1, record=0)
    return (time.perf_counter() - start) / STEPS * 1e6


def peer_microseconds(p):
    return json.loads(subprocess.check_output([*shlex.split(args.peer), "--p", str(p)]))["us_per_step"]


microseconds(0.01)  # Compiles.
ours, theirs = [], []
print("| p | sbi-dash µs/step | Brian2 µs/step | ratio |")
for p in GRID:
    # In turns, so that both see the same noise.
    rounds = [(microseconds(p), peer_microseconds(p)) for _ in range(ROUNDS)]
    for times, measured in zip((ours, theirs), zip(*rounds, strict=True), strict=True):
        times.append(median(measured))
    print(f"| {p} | {ours[-1]:.2f} | {theirs[-1]:.1f} | {theirs[-1] / ours[-1]:.0f} |", flush=True)
print(f"| whole range | | | {np.trapezoid(theirs, GRID) / np.trapezoid(ours, GRID):.0f} |")
