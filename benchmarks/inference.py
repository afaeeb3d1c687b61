"""Time the inference beside the simulation that it stands on: `python benchmarks/inference.py`."""

import os
import tempfile
import time
from dataclasses import replace
from statistics import median

import sbi_dash as sd
from sbi_dash.inference.methods import METHODS


def seconds(work, repeats=1):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def curve_from_statistics(fit):
    return fit.likelihood.curve(0.9).interval


with tempfile.TemporaryDirectory() as empty_cache:
    os.environ["SBI_DASH_CACHE"] = empty_cache
    for p in (0.008, 0.05, 0.09):
        model = sd.Model(p=p)
        recording = sd.simulate(model, seed=1).recording
        simulating = seconds(lambda model=model: sd.simulate(model, seed=1), 3)
        # A copy has no statistics yet.
        inferring = seconds(lambda recording=recording: sd.infer(replace(recording)).verdict, 9)
        print(f"p = {p}: inferred in {inferring * 1e3:.1f} ms, {inferring / simulating:.3f} of simulating")

    for method in METHODS:
        fit = sd.infer(recording, method=method)
        drawing = seconds(lambda fit=fit: curve_from_statistics(fit), 999)
        print(f"{method}: curve from statistics in {drawing * 1e3:.3f} ms")
    print(f"w unknown: {seconds(lambda: sd.infer(recording, w=None).verdict, 9) * 1e3:.1f} ms")

    budget = seconds(lambda: sd.simulate(sd.Model(), steps=10**7, seed=1, record=0))
    for settings in (
        {"w": 0.013},
        {"baseline": 0.01, "decay": 0.9},
        {"w": 0.005, "baseline": 0.002, "decay": 0.8},
    ):
        own = sd.simulate(sd.Model(p=0.02, **settings), seed=1).recording
        first = seconds(lambda own=own, settings=settings: sd.infer(own, **settings).verdict)
        print(f"first answer for {settings}: {first:.1f} s, {first / budget:.2f} of simulating 10⁷ steps")
