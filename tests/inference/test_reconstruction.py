import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from unconnected_trains import KINDS, steady, unconnected

import sbi_dash as sd
from sbi_dash.inference.reconstruction import MAX_UNITS, perfect_error, reconstruct_run, true_subgraph
from sbi_dash.inference.reconstruction.counting import LAGS, count_pairs
from sbi_dash.progress import ignore_progress
from sbi_dash.spikes.correlograms import correlogram

GROUND_TRUTH = Path(__file__).parents[3] / "shared" / "recordings" / "npz-spycon-ground-truth"


@cache
def simulated(p):
    run = sd.simulate(sd.Model(p=p), seed=7, record=40)
    return run.recording, true_subgraph(run, run.recording.names)


def off_diagonal(matrix):
    return matrix[~np.eye(len(matrix), dtype=bool)]


def within_chance(false, rate):
    return stats.binomtest(int(false.sum()), false.size, rate, alternative="greater").pvalue > 0.01


def naive_scores(recording):
    """The control: the count at lag 1, against that of independent and steady trains."""
    counts = count_pairs(recording, ignore_progress)
    spikes = np.diag(counts[..., 0])
    expected = np.outer(spikes, spikes) / recording.steps
    return (counts[..., 1] - expected) / np.sqrt(expected)


@pytest.mark.parametrize(("p", "s"), [(0, 5), (0.005, 2), (0.012, 10), (0.05, 20), (0.5, 3), (1, 4)])
def test_perfect_error_is_the_binomial_sum(p, s):
    pairs = s * (s - 1)
    counts = np.arange(pairs + 1)
    assert perfect_error(p, s) == pytest.approx(stats.binom.pmf(counts, pairs, p) @ abs(counts / pairs - p))


@pytest.mark.parametrize("seed", range(8))
def test_packed_counts_equal_the_plain_correlogram(seed):
    rng = np.random.default_rng(seed)
    trains = {unit: (np.flatnonzero(rng.random(3000) < rng.random() ** 3) - 1000) / 1000 for unit in "abc"}
    epochs = np.sort(rng.choice(3000, 8, replace=False) - 1000).reshape(-1, 2) / 1000
    recording = sd.Recording.from_times(trains, epochs=epochs)
    counts = count_pairs(recording, ignore_progress)
    for j, i in [(0, 1), (1, 0), (2, 1), (0, 2)]:
        _, plain = correlogram(recording, "abc"[j], "abc"[i], window=(LAGS - 1) / 1000)
        assert counts[j, i].tolist() == plain[LAGS - 1 :].tolist()


@pytest.mark.parametrize("p", [0.005, 0.05, 0.1])
def test_is_nearly_perfect_on_the_model_and_keeps_its_false_positive_rate(p):
    recording, truth = simulated(p)
    for rate in (0.05, 0.001):
        found = sd.reconstruct(recording, false_positive_rate=rate)
        assert within_chance(off_diagonal(found.connected)[~off_diagonal(truth)], rate)
    assert found.connected[truth].mean() > 0.85
    assert not found.too_short
    assert found.p_hat == found.connected.sum() / (40 * 39)
    assert found.interval[0] < p < found.interval[1]


@pytest.mark.parametrize("seconds", [100, 300])
def test_a_short_recording_says_so_and_its_interval_allows_for_misses(seconds):
    recording, truth = simulated(0.1)
    found = sd.reconstruct(recording.between(stop=seconds))
    assert found.too_short
    assert found.power == pytest.approx(found.connected[truth].mean(), abs=0.1)
    assert found.interval[1] > 0.1 > stats.binomtest(found.detected, found.pairs).proportion_ci().high
    assert "no estimate of p" in found.headline
    assert json.loads(json.dumps(found.to_dict()))["p_hat"] is None
    assert 600 <= found.seconds_needed <= 1500


@pytest.mark.parametrize("kind", KINDS)
def test_unconnected_trains_keep_the_false_positive_rate(kind):
    recording = unconnected(kind, seed=3)
    for rate in (0.05, 0.001):
        assert within_chance(
            off_diagonal(sd.reconstruct(recording, false_positive_rate=rate).connected), rate
        )
    if kind.startswith(("shared", "bursts", "synchrony")):
        assert not within_chance(off_diagonal(naive_scores(recording)) > stats.norm.isf(0.001), 0.001)


@pytest.mark.parametrize("delay_ms", [1, 2.5, 4, 7])
@pytest.mark.parametrize("bin_width", [0.001, 0.0001])
def test_finds_delayed_and_reciprocal_connections_among_shared_bursts(delay_ms, bin_width):
    rng = np.random.default_rng(5)
    own = [unit.times for unit in unconnected("bursts and a shared rate", seed=4, units=4).units]
    trains, edges = dict(enumerate(own)), [(0, 1), (2, 3), (3, 2)]
    for source, target in edges:
        passed = own[source][rng.random(len(own[source])) < 0.08]
        trains[target] = np.r_[own[target], rng.normal(passed + delay_ms / 1000, 0.0002)]
    found = sd.reconstruct(sd.Recording.from_times(trains, bin_width=bin_width))
    assert sorted((int(j), int(i)) for j, i, _ in found.connections) == edges


def test_only_the_epochs_count():
    a, b = steady(np.random.default_rng(0), 2, 200)
    recording = sd.Recording.from_times({"a": a, "b": np.r_[b, a[a > 100] + 0.002]})
    assert sd.reconstruct(recording).connected.tolist() == [[False, True], [False, False]]
    assert sd.reconstruct(recording.between(stop=100)).detected == 0

    starts = np.arange(500.0)  # One unit ends each epoch, and the other starts the next.
    trains = {"a": starts + 0.499, "b": starts}
    assert sd.reconstruct(sd.Recording.from_times(trains, epochs=np.c_[starts, starts + 0.5])).detected == 0


@pytest.mark.parametrize(
    "trains",
    [
        {"a": [], "b": []},
        {"a": [0.001], "b": [0.002]},
        {"a": [], "b": np.arange(0, 100, 0.1)},
        {"a": np.arange(0, 100, 0.001), "b": np.arange(0, 100, 0.001)},
        {"a": np.arange(0, 100, 0.002), "b": np.arange(0.001, 100, 0.002)},
        {"a": [0, 1e9], "b": [5, 2e9]},
    ],
)
@pytest.mark.filterwarnings("error")
def test_trains_that_hold_no_evidence_claim_nothing(trains):
    found = sd.reconstruct(sd.Recording.from_times(trains))
    assert (found.detected, found.too_short, found.interval) == (0, True, (0, 1))
    assert np.isfinite(found.scores).all()
    assert "Too short" in str(found)


def test_a_replayed_run_gives_what_its_recording_gives():
    run = sd.simulate(sd.Model(n=8, w=0.1, p=0.35, baseline=0.02), steps=100_000, seed=1)
    found = reconstruct_run(run, range(8))
    assert np.array_equal(found.scores, sd.reconstruct(run.recording).scores)
    assert np.array_equal(found.connected, run.graph.matrix())
    assert replace(found, level=0.5).interval[1] < found.interval[1]


def test_chains_of_strong_connections_are_left_out():
    model = sd.Model(n=100, w=0.1, baseline=0.005, decay=0.5)
    recording = (run := sd.simulate(model, seed=2, record=30)).recording
    found, truth = sd.reconstruct(recording), true_subgraph(run, recording.names)
    absent = ~off_diagonal(truth)
    assert found.connected[truth].all()
    assert within_chance(off_diagonal(found.connected)[absent], 0.001)
    assert not within_chance(off_diagonal(found.scores)[absent] > stats.norm.isf(0.001), 0.001)
    assert found.interval[0] < model.p < found.interval[1]
    assert f"Left out: {found.indirect} weak" in str(found)


def test_refuses_bad_input_and_can_be_cancelled():
    for units in (1, MAX_UNITS + 1):
        with pytest.raises(sd.InputError, match="takes 2 to 200 units"):
            sd.reconstruct(sd.Recording.from_times({unit: [1.0] for unit in range(units)}))
    recording = unconnected("steady, 10 Hz", seed=0, units=2)
    for bad in ({"false_positive_rate": 0}, {"false_positive_rate": np.nan}, {"level": 1}, {"strength": -1}):
        with pytest.raises(sd.InputError):
            sd.reconstruct(recording, **bad)
    with pytest.raises(ZeroDivisionError):
        sd.reconstruct(recording, progress=lambda fraction: fraction / 0)


@pytest.mark.skipif(not GROUND_TRUTH.is_dir(), reason="The public recordings are absent.")
def test_finds_the_known_connections_of_another_simulator():
    (path,) = GROUND_TRUTH.glob("*.npz")
    found = sd.reconstruct(sd.read_spikes(path, time_unit="s"))
    true = {(f"{j:.0f}", f"{i:.0f}") for j, i, weight in np.load(path)["marked_edges"] if weight > 0}
    detected = {(j, i) for j, i, _ in found.connections}
    assert len(detected & true) >= 15
    assert len(detected - true) <= 1
    assert found.interval[0] < len(true) / found.pairs < found.interval[1]
