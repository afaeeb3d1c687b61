"""Measure the figures of docs/reconstruction.md: python benchmarks/reconstruction.py [GROUND_TRUTH.npz]"""

import sys
import time
from pathlib import Path

import numpy as np
from scipy import stats

import sbi_dash as sd
from sbi_dash.inference.reconstruction import perfect_error, true_subgraph

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from unconnected_trains import KINDS, unconnected

SEEDS, GROUPS, S = range(100, 103), 5, 20


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def on_the_model(p):
    """Disjoint groups of S neurons, from a few networks."""
    results = {1000: [], 100: []}
    for seed in SEEDS:
        run = sd.simulate(sd.Model(p=p), seed=seed, record=GROUPS * S)
        for names in np.reshape(run.recording.names, (GROUPS, S)):
            for seconds, kept in results.items():
                found = sd.reconstruct(run.recording.select(names).between(stop=seconds))
                kept.append((found, true_subgraph(run, found.names)))
    for seconds, kept in results.items():
        found, truth = [found for found, _ in kept], np.array([truth for _, truth in kept])
        connected = np.array([one.connected for one in found])
        row(
            f"{1000 * seconds:,}",
            p,
            f"{(connected & truth).sum()} of {truth.sum()}",
            f"{np.mean([one.power for one in found]):.0%}",
            f"{(connected & ~truth).sum()} of {len(found) * S * (S - 1) - truth.sum():,}",
            sum(one.interval[0] <= p <= one.interval[1] for one in found),
            f"{np.mean([abs(one.p_hat - p) for one in found]):.4f}",
            f"{np.mean(abs(truth.sum(axis=(1, 2)) / (S * (S - 1)) - p)):.4f} ({perfect_error(p, S):.4f})",
        )


def without_connections(kind):
    scores = np.array([sd.reconstruct(unconnected(kind, seed, units=100)).scores for seed in SEEDS])
    scores = scores[:, ~np.eye(100, dtype=bool)]
    row(kind, *(f"{np.mean(scores > stats.norm.isf(rate)):.2%}" for rate in (0.001, 0.01)))


def on_known_connections(path):
    found = sd.reconstruct(sd.read_spikes(path, time_unit="s"))
    edges = np.load(path)["marked_edges"]
    edges = edges[np.isfinite(edges[:, 2])]
    pairs = tuple(np.array([found.names.index(f"{unit:.0f}") for unit in ends]) for ends in edges.T[:2])
    true, scores, connected = edges[:, 2] > 0, found.scores[pairs], found.connected[pairs]
    auc = stats.mannwhitneyu(scores[true], scores[~true]).statistic / true.sum() / (~true).sum()
    print(found.headline)
    print(f"Precision {true[connected].mean():.3f}, recall {connected[true].mean():.3f} of {true.sum()},")
    print(f"false-positive rate {connected[~true].mean():.4f}, AUC {auc:.4f}")


def speed(title, recording):
    def once():
        start = time.process_time()
        sd.reconstruct(recording)
        return time.process_time() - start

    row(title, f"{min(once() for _ in range(3)):.2f} s")


if __name__ == "__main__":
    for p in (0.005, 0.02, 0.05, 0.1):
        on_the_model(p)
    for kind in KINDS:
        without_connections(kind)
    for path in sys.argv[1:]:
        on_known_connections(path)
    speed("20 units, 350 Hz, 1,000 s", sd.simulate(sd.Model(p=0.1), seed=0).recording)
    speed("200 units, 10 Hz, 1 h", unconnected("steady, 10 Hz", 0, units=200, seconds=3600))
