import tracemalloc
import zlib

import numpy as np
import pytest
from scipy import sparse, stats

import sbi_dash as sd
from sbi_dash.model.network import draw_graph


@pytest.fixture(scope="module")
def run():
    return sd.simulate(sd.Model(n=203, p=0.02, w=0.02), steps=9000, seed=2, record=203)


def test_a_replayed_window_is_that_part_of_the_run(run):
    np.testing.assert_array_equal(run.raster(3001, 7777), run.raster()[3001:7777])
    np.testing.assert_array_equal(run.potentials([5], 3001, 3100), run.potentials([5])[3001:3100])


def test_recording_holds_the_rasters_spikes(run):
    for unit, column in zip(run.recording.units, run.raster().T, strict=True):
        np.testing.assert_array_equal(unit.times, np.flatnonzero(column) / 1000)
    assert run.recording.steps == 9000
    np.testing.assert_array_equal(run.record([7]).units[0].times, run.recording.units[7].times)


@pytest.mark.parametrize("which", ["statistics", "settled_statistics"])
def test_statistics_from_the_raster_equal_those_from_spike_times(run, which):
    from_raster, from_times = getattr(run.sample(), which), getattr(run.recording, which)
    assert (from_times.intervals == 0).any()
    np.testing.assert_array_equal(from_raster.block_counts, from_times.block_counts)
    np.testing.assert_allclose(from_raster.interval_sums, from_times.interval_sums, rtol=1e-6)
    np.testing.assert_allclose(from_raster.shapes, from_times.shapes, rtol=1e-5)


def test_seed_fixes_the_run_and_a_short_run_starts_a_long_one(run):
    np.testing.assert_array_equal(sd.simulate(run.model, steps=500, seed=2).raster(), run.raster(0, 500))
    assert (sd.simulate(run.model, steps=500, seed=3).raster() != run.raster(0, 500)).any()


def test_memory_does_not_grow_with_the_length_of_the_run():
    def peak(steps):
        tracemalloc.start()
        sd.simulate(sd.Model(p=0.01), steps=steps, seed=1, record=0)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(10)
    assert peak(3_000_000)[0] < 1.5 * peak(300_000)[0] < 15e6


def test_twenty_thousand_neurons_fire_like_a_thousand_with_as_many_inputs():
    large = sd.simulate(sd.Model(n=20_000, p=0.0025), steps=400, seed=1).raster(200).mean()
    assert large == pytest.approx(0.224, abs=0.003)


def test_says_when_the_network_died_out_or_saturated(run):
    dead = sd.simulate(sd.Model(n=4, p=0.1), steps=20_000, seed=1)
    assert (dead.state, dead.last_spike) == ("died out", np.flatnonzero(dead.raster().any(axis=1))[-1])
    assert sd.simulate(sd.Model(w=0.2), steps=5000, seed=1).state == "saturated"
    assert run.state == "active"


def test_progress_can_cancel():
    def cancel(fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sd.simulate(sd.Model(), steps=10**9, seed=1, progress=cancel)


@pytest.mark.parametrize("p", [0.1, 0.8])
def test_graphs_are_erdos_renyi(p):
    graphs = np.array([draw_graph(sd.Model(n=12, p=p), seed).matrix() for seed in range(1500)])
    assert not graphs[:, range(12), range(12)].any()
    per_pair = graphs.sum(axis=0)[~np.eye(12, dtype=bool)]

    def p_value(claimed):
        return stats.chi2.sf(((per_pair - 1500 * claimed) ** 2).sum() / (1500 * claimed * (1 - claimed)), 132)

    assert p_value(p) > 0.01 > p_value(p + 0.01)
    assert graphs.sum(axis=(1, 2)).var() == pytest.approx(132 * p * (1 - p), rel=0.12)


def test_removing_reciprocal_connections_keeps_one_of_each_pair():
    full, pruned = (
        draw_graph(sd.Model(n=1100, p=0.3, reciprocal=keep), 1).matrix() for keep in (True, False)
    )
    assert not (pruned & pruned.T).any()
    np.testing.assert_array_equal(pruned | pruned.T, full | full.T)
    assert np.triu(pruned).sum() / pruned.sum() == pytest.approx(0.5, abs=0.005)
    assert pruned.mean() == pytest.approx(0.3 - 0.3**2 / 2, abs=0.002)


def test_a_given_graph_is_used_as_it_is():
    matrix = np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0]])
    for given in (matrix, sparse.csr_array(matrix), matrix.tolist()):
        graph = sd.simulate(sd.Model(n=3), steps=1, graph=given).graph
        np.testing.assert_array_equal(graph.matrix(), matrix)
        assert (graph.in_degrees.tolist(), graph.presynaptic(2).tolist()) == ([0, 1, 2], [0, 1])


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"n": 1}, {}, "at least 2"),
        ({"p": float("nan")}, {}, "Model.p"),
        ({}, {"steps": 0}, "steps must be"),
        ({}, {"seed": -1}, "seed must be"),
        ({"n": 5}, {"record": 6}, "record must be"),
        ({}, {"graph": np.eye(3)}, "shape"),
        ({"n": 2}, {"graph": [[0, 0.5], [0, 0]]}, "only 0 and 1"),
    ],
)
def test_bad_settings_get_a_message(changes, options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.simulate(sd.Model(**changes), **options)


@pytest.mark.parametrize(
    ("changes", "checksum"),
    [
        ({}, 0xB91C8B41),
        ({"n": 10, "p": 0.5, "w": 0.1, "baseline": 0.01}, 0x1D4F0706),
        ({"n": 6000, "p": 0.002}, 0x1D6671DE),
        ({"n": 1300, "p": 0.9, "w": 0.0004, "reciprocal": False}, 0x205C5500),
        ({"phi": "saturating", "decay": 0.9}, 0xDE866524),
        ({"phi": "sigmoid"}, 0x94F8B6BE),
    ],
    ids=str,
)
def test_a_seed_gives_the_spikes_that_it_always_gave(changes, checksum):
    """Shipped tables, studies and users' links depend on it."""
    run = sd.simulate(sd.Model(**changes), steps=1500, seed=7)
    parts = [run.graph.matrix(), run.raster(), *(unit.times for unit in run.recording.units)]
    assert zlib.crc32(b"".join(part.tobytes() for part in parts)) == checksum


def test_counts_and_replays_agree_across_saved_states():
    run = sd.simulate(sd.Model(n=1100, p=0.03), steps=30_001, seed=3, record=0)
    spikes = run.raster()
    np.testing.assert_array_equal(run.counts, np.add.reduceat(spikes, run.marks[:-1], dtype=np.int32))
    np.testing.assert_array_equal(run.raster(27_000, 29_999), spikes[27_000:29_999])
    np.testing.assert_array_equal(run.sample().statistics.counts, spikes.sum(axis=0))


def test_a_sigmoid_network_can_die_out():
    steep, gentle = (sd.simulate(sd.Model(phi="sigmoid", steepness=k), steps=500, seed=1) for k in (100, 10))
    assert (steep.counts.sum(), steep.state) == (0, "died out")
    assert gentle.state != "died out"


def test_too_many_spikes_are_refused_long_before_they_have_come():
    done = []
    with pytest.raises(sd.InputError, match="Record fewer neurons or steps"):
        sd.simulate(sd.Model(), steps=10**9, seed=1, progress=done.append)
    assert max(done) < 0.01
