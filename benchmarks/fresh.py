"""Simulated networks that no table was built from, for measuring accuracy."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import sbi_dash as sd
from sbi_dash.model.measure import measure
from sbi_dash.model.network import Network, draw_graph
from sbi_dash.parallel import cores
from sbi_dash.spikes.statistics import Sample, TrainStatistics, warm_up_steps

STATIONARY = 20_000
"""The step at which a stationary recording starts."""

SHORT = [(start, steps) for steps in (2000, 3000, 10_000, 100_000) for start in (0, STATIONARY)]


@dataclass
class Fresh:
    model: sd.Model
    samples: dict[tuple[int, int], Sample]
    """All neurons, by the recording's (first step, length)."""

    def draws(self, start, steps, s, count, rng):
        """Up to `count` disjoint sets of s neurons."""
        order = rng.permutation(self.model.n)
        return [
            self.samples[start, steps][order[k * s : (k + 1) * s]] for k in range(min(count, len(order) // s))
        ]


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def simulate(model, seed, recordings):
    """Set FRESH_CACHE to a folder to keep the simulations between runs."""
    windows = [
        (start + skip, start + steps) for start, steps in recordings for skip in (0, warm_up_steps(steps))
    ]
    kept = os.environ.get("FRESH_CACHE") and Path(os.environ["FRESH_CACHE"], f"{seed}.npz")
    if kept and kept.exists():
        counts, sums = np.load(kept).values()
        trains = [TrainStatistics(b - a, *own) for (a, b), *own in zip(windows, counts, sums, strict=True)]
    else:
        trains = measure(Network(model, draw_graph(model, seed), seed), windows)
        if kept:
            np.savez(kept, np.int32([t.block_counts for t in trains]), [t.interval_sums for t in trains])
    names = tuple(map(str, range(model.n)))
    pairs = zip(recordings, trains[::2], trains[1::2], strict=True)
    return Fresh(model, {key: Sample(names, whole, settled, 0.001) for key, whole, settled in pairs})


def networks(first_seed, count, choose_model, recordings):
    """`choose_model(rng)` gives each network's settings. Tables never use such plain seeds."""

    def one(seed):
        return simulate(choose_model(np.random.default_rng(seed)), seed, recordings)

    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(one, range(first_seed, first_seed + count)))


def paper_model(rng):
    return sd.Model(p=log_uniform(rng, 0.0055, 0.095))


def usual():
    return networks(10_000, 500, paper_model, [*SHORT, (0, 10**6)])


def short():
    return networks(20_000, 1000, paper_model, SHORT)


def long():
    return networks(30_000, 50, paper_model, [(0, 10**7)])


def doubled_w():
    return networks(40_000, 100, lambda rng: sd.Model(w=0.02, p=paper_model(rng).p / 2), [(0, 10**6)])


def any_w():
    def choose(rng):
        return sd.Model(w=log_uniform(rng, 0.005, 0.02), p=rng.uniform(0.015, 0.04))

    return networks(50_000, 300, choose, [(0, 10**6)])
