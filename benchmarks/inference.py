"""The inference beside the simulation that it stands on."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import sbi_dash as sd
from benchmarks.row import Row, in_turns, seconds

NEW_MODELS = {"w = 0.013": {"w": 0.013}, "a baseline and decay": {"baseline": 0.01, "decay": 0.9}}


def verdict(recording: sd.Recording, **settings: object) -> str:
    return sd.infer(replace(recording), **settings).verdict  # A copy has no statistics yet.


def rows(options: object) -> Iterator[Row]:
    for p in (0.008, 0.09):
        simulate = partial(sd.simulate, sd.Model(p=p), seed=1)
        infer = partial(verdict, simulate().recording)
        times = in_turns(3, partial(seconds, infer), partial(seconds, simulate))
        yield Row(f"Inference on 20 neurons × 10⁶ steps at p = {p}; against simulating them", *times, "s")
    budget = seconds(lambda: sd.simulate(sd.Model(), steps=10**7, seed=1, record=0))
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, SBI_DASH_CACHE=empty):
        for name, settings in NEW_MODELS.items():
            recording = sd.simulate(sd.Model(p=0.02, **settings), seed=1).recording
            first = seconds(partial(verdict, recording, **settings))
            yield Row(
                f"First answer for {name}, with its table; against simulating 10⁷ steps",
                first,
                budget,
                "s",
                1,
            )
