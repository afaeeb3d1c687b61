import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import reference_model as reference
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import sbi_dash as sd
from sbi_dash.model.network import Network, draw_graph

PEER = Path(__file__).parents[3] / "shared" / "peer"


def assert_follows_reference(model, steps, seed):
    run = sd.simulate(model, steps=steps, seed=seed)
    spikes, potentials = reference.simulate(
        model, run.graph.matrix(), reference.uniforms(seed, model.n, steps)
    )
    np.testing.assert_array_equal(run.raster(), spikes)
    np.testing.assert_allclose(run.potentials(range(model.n)), potentials, rtol=0, atol=1e-19)
    np.testing.assert_array_equal(run.rates, spikes.mean(axis=0))
    return spikes


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"p": 0.005},
        {"n": 2, "p": 1, "w": 0.3, "v0": 0.4},
        {"n": 17, "p": 0.5, "w": 0.1, "v0": 0.1},
        {"n": 1025, "p": 0.1},
        {"n": 2500, "p": 0.01},
        {"n": 1300, "p": 0.9, "w": 0.0004, "v0": 0.3},  # Over 255 inputs in a step.
        {"w": 1e-5, "p": 0.5, "v0": 1e-3},
        {"w": 0.5},
        {"baseline": 0.002, "decay": 0.8},
        {"baseline": 0.01, "decay": 0},
        {"baseline": -0.05, "v0": 0.2},
        {"phi": "saturating", "w": 0.1},
        {"phi": "sigmoid", "decay": 0.95},
        {"reciprocal": False},
    ],
    ids=str,
)
def test_agrees_step_for_step_with_numpy(changes):
    assert assert_follows_reference(sd.Model(**changes), 300, seed=3).any()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.builds(
        sd.Model,
        n=st.integers(2, 200),
        p=st.floats(0, 1),
        w=st.floats(0, 2),
        v0=st.floats(0, 1.5),
        baseline=st.floats(-0.1, 0.2),
        decay=st.floats(0, 1),
        phi=st.sampled_from(["linear", "saturating"]),
    ),
    st.integers(0, 1000),
)
def test_any_model_agrees_with_numpy(model, seed):
    assert assert_follows_reference(model, 60, seed).shape == (60, model.n)


def exact_law(graph, w, v0, steps):
    """The probability of every spike history, by the paper's equation 5."""
    law = []
    for history in itertools.product(itertools.product([0, 1], repeat=len(graph)), repeat=steps):
        v, probability = np.full(len(graph), v0), 1.0
        for x in np.array(history):
            probability *= np.where(x, v.clip(0, 1), 1 - v.clip(0, 1)).prod()
            v = (1 - x) * (v + w * x @ graph)
        law.append(probability)
    return np.array(law)


def test_tiny_network_has_the_exact_law():
    motif, copies = np.array([[0, 1, 1], [0, 0, 1], [1, 0, 0]]), 500
    model, graph = sd.Model(n=3 * copies, w=0.25, v0=0.3), np.kron(np.eye(copies, dtype=int), motif)
    rasters = [sd.simulate(model, steps=3, seed=seed, graph=graph).raster() for seed in range(60)]
    histories = np.array(rasters).reshape(-1, 3, copies, 3).transpose(0, 2, 1, 3).reshape(-1, 9)
    seen = np.bincount(histories @ 2 ** np.arange(8, -1, -1), minlength=512)

    def p_value(law):
        if seen[law == 0].any():
            return 0
        return stats.chisquare(seen[law > 0], law[law > 0] * seen.sum()).pvalue

    assert p_value(exact_law(motif, 0.25, 0.3, 3)) > 0.01
    assert p_value(exact_law(motif.T, 0.25, 0.3, 3)) < 1e-9
    assert p_value(exact_law(motif, 0.22, 0.3, 3)) < 1e-3


def test_draws_resolve_tiny_probabilities():
    spikes = sd.simulate(sd.Model(p=0, v0=0, baseline=1e-5), steps=400_000, seed=1).counts.sum()
    assert stats.binomtest(spikes, 400_000_000, 1e-5).pvalue > 0.01
    assert stats.binomtest(spikes, 400_000_000, 2**-16).pvalue < 1e-9


@pytest.mark.skipif(not PEER.exists(), reason="needs ../shared/peer")
@pytest.mark.parametrize("name", ["rates_p012.npz", "rates_p050.npz"])
def test_rates_match_brian2(name):
    peer = np.load(PEER / name)
    steps = int(peer["steps"])

    def distance(graph, w):
        """Root mean square difference, in units of that between two runs of our own."""
        ours, again = (
            sd.simulate(sd.Model(w=w), steps=steps, seed=seed, graph=graph).rates for seed in (1, 2)
        )
        return np.linalg.norm(ours - peer["rates"]) / np.linalg.norm(ours - again)

    assert distance(peer["graph"], float(peer["w"])) < 1.15
    assert distance(peer["graph"].T, float(peer["w"])) > 5
    assert distance(peer["graph"], 1.02 * float(peer["w"])) > 1.5


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize(("n", "p"), [(2, 1), (70, 0.1), (1100, 0.002), (1100, 0.4)])
def test_lists_of_targets_and_rows_of_bits_give_the_same_spikes(monkeypatch, lists, n, p):
    monkeypatch.setattr("sbi_dash.model.network.lists_are_faster", lambda n, density: lists)
    assert assert_follows_reference(sd.Model(n=n, p=p, w=1 / (n * p), v0=0.4), 100, seed=4).any()


@pytest.mark.parametrize("chunk_steps", [1, 7, 500])
def test_chunk_size_changes_nothing(chunk_steps):
    model = sd.Model(n=300, p=0.1)
    network = Network(model, draw_graph(model, 5), 5)
    network.chunk_steps = chunk_steps
    chunks = np.concatenate([raster.spikes() for raster in network.run_to(1500)])
    np.testing.assert_array_equal(chunks, sd.simulate(model, steps=1500, seed=5).raster())


def test_a_processor_without_wide_vectors_gives_the_same_spikes(tmp_path):
    code = (
        "import sbi_dash as sd\n"
        "for changes in {}, {'phi': 'sigmoid'}, {'n': 6000, 'p': 0.002}:\n"
        "    run = sd.simulate(sd.Model(**changes), steps=1000, seed=1)\n"
        "    print(run.counts.tolist(), [unit.times.tolist() for unit in run.recording.units])"
    )
    generic = os.environ | {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    outputs = [subprocess.check_output([sys.executable, "-c", code], env=env) for env in (None, generic)]
    assert outputs[0] == outputs[1]
