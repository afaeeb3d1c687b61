import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sbi_dash as sd
from sbi_dash.inference.assumptions import p_against_n, p_against_w
from sbi_dash.inference.methods import METHODS

SHARED = Path(__file__).parents[3] / "shared"


def altered(run, change):
    """The run's recording with `change(index, times, rng)` applied to each unit."""
    rng = np.random.default_rng(0)
    trains = {unit.name: change(i, unit.times, rng) for i, unit in enumerate(run.recording.units)}
    return sd.Recording.from_times(trains, start=0, stop=100)


def assert_gives_no_p(fit):
    assert (fit.p, fit.interval, fit.npw, fit.interval_unknown_w) == (None,) * 4
    told = str(fit) + json.dumps(fit.to_dict(), allow_nan=False)
    assert not re.search(r"\bp\b̂? ?[=≈]|drop|remove", told)
    assert np.isfinite([fit.curve.p_hat, *fit.curve.interval]).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_says_what_it_assumes(run, method):
    fit = sd.infer(altered(run, lambda i, times, rng: times), method=method)
    assert fit.verdict == "fits"
    assert fit.interval[0] < 0.0314 < fit.interval[1]
    assert "given n = 1,000 and w = 0.01" in fit.headline
    assert all(words in str(fit) for words in ("n·p·w", "w unknown", "cannot see"))
    np.testing.assert_allclose(fit.likelihood.shares().sum(axis=0), fit.curve.log_likelihood)
    _, x, density = fit.likelihood.density(fit.p)
    assert np.trapezoid(density, x) == pytest.approx(1, abs=0.02)


FAULTS = {
    "poisson": (lambda i, t, rng: rng.choice(100_000, len(t), replace=False) / 1000, "Intervals"),
    "missed spikes": (lambda i, t, rng: t[rng.random(len(t)) < 0.9], "Intervals"),
    "clockwork": (lambda i, t, rng: np.arange(0, 100, 0.006 + 0.001 * (i % 2)), "Intervals"),
    "stops early": (lambda i, t, rng: t[t < 95], "Drift"),
    "copies": (
        lambda i, t, rng: np.cumsum(np.random.default_rng(1).gamma(5.5, 0.0012, 16_000)),
        "Spread of rates",
    ),
}


@pytest.mark.parametrize("w", [0.01, None])
@pytest.mark.parametrize("fault", FAULTS)
def test_faulty_data_are_rejected_with_the_reason(run, fault, w):
    change, topic = FAULTS[fault]
    fit = sd.infer(altered(run, change), w=w)
    assert fit.verdict == "rejected"
    assert topic in [finding.topic for finding in fit.findings]
    assert fit.advice
    assert_gives_no_p(fit)


@pytest.mark.parametrize("spoil", [lambda t, rng: t[rng.random(len(t)) < 0.9], lambda t, rng: t[:0]])
def test_one_bad_unit_is_named(run, spoil):
    fit = sd.infer(altered(run, lambda i, times, rng: spoil(times, rng) if i == 3 else times))
    assert fit.verdict == "rejected"
    assert run.recording.names[3] in [finding.units[0] for finding in fit.findings if finding.units]


def test_silent_neurons_count():
    sample = sd.simulate(sd.Model(p=0.003), steps=50_000, seed=1, record=0).sample()
    fit, without = sd.infer(sample), sd.infer(sample[sample.settled_statistics.counts > 0])
    assert fit.interval[0] < 0.003 < fit.interval[1]
    assert without.curve.p_hat > 1.03 * fit.p


@pytest.mark.parametrize("p", [0.003, 0.12])
def test_the_default_reaches_beyond_the_papers_grid(p):
    recording = sd.simulate(sd.Model(p=p), steps=20_000, seed=4, record=50).recording
    assert sd.infer(recording).p == pytest.approx(p, rel=0.1)
    for method in list(METHODS)[1:]:
        fit = sd.infer(recording, method=method)
        assert fit.verdict == "out-of-range"
        assert_gives_no_p(fit)


@pytest.mark.parametrize("w", [0.01, None])
@pytest.mark.parametrize(("model", "words"), [(sd.Model(p=0.4), "too fast"), (sd.Model(p=0), "too slowly")])
def test_rates_that_no_p_gives_are_out_of_range(model, words, w):
    fit = sd.infer(sd.simulate(model, steps=5000, seed=1).recording, w=w)
    assert fit.verdict == "out-of-range"
    assert words in str(fit)
    assert_gives_no_p(fit)


def test_too_little_data(run):
    brief = sd.infer(run.recording.between(0, 0.3))
    unbounded = sd.infer(run.record([1], 0, 3000), w=None)
    poisson_like = {"n": 50, "w": 0.02, "baseline": 0.02, "decay": 0.3}
    recording = sd.simulate(sd.Model(p=0.5, **poisson_like), steps=3000, seed=1, record=10).recording
    blind = sd.infer(recording, level=0.5, **poisson_like)
    for fit, reason in ((brief, "500 steps"), (unbounded, "does not close"), (blind, "Poisson")):
        assert fit.verdict == "too-little-data"
        assert reason in fit.headline
        assert_gives_no_p(fit)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.floats(0, 1), max_size=60), min_size=1, max_size=4),
    st.sampled_from([0.002, 0.7, 1, 30]),
    st.sampled_from([{"method": method} for method in METHODS] + [{"w": None}]),
)
def test_any_trains_get_a_verdict(trains, stop, options):
    recording = sd.Recording.from_times(
        dict(enumerate(np.multiply(t, stop) for t in trains)), start=0, stop=stop
    )
    fit = sd.infer(recording, **options)
    assert json.loads(json.dumps(fit.to_dict(), allow_nan=False))["verdict"] == fit.verdict
    assert (fit.p is not None) == (fit.verdict == "fits")
    assert np.isfinite(fit.curve.log_likelihood).all()


def test_how_p_moves_with_the_assumptions_matches_inferring_again(run):
    fit = sd.infer(run.recording)
    for curve, options in ((p_against_n(fit), {"n": 400}), (p_against_w(fit), {"w": 0.02})):
        again = sd.infer(run.recording, **options).curve.p_hat
        assert np.interp(*options.values(), *curve) == pytest.approx(again, rel=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 95}, "between 0 and 1"),
        ({"method": "best"}, "no method"),
        ({"n": 5}, "10 units cannot"),
        ({"w": None, "method": "rate-gaussian"}, "known w"),
        ({"w": -1}, "at least 0"),
        ({"w": 0}, "cannot be inferred"),
    ],
)
def test_bad_arguments_get_a_message(run, options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.infer(run.recording, **options)


def test_the_library_does_not_import_the_dashboard():
    code = (
        "import sys, sbi_dash as sd; sd.infer(sd.simulate(sd.Model(), steps=999).recording);"
        "print({'panel', 'holoviews', 'bokeh'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.skipif(not SHARED.exists(), reason="needs ../shared")
@pytest.mark.parametrize("method", METHODS)
def test_recovers_p_from_brian2s_recording(method):
    level = 0.95 if method == "default" else 0.99  # One recording must satisfy all five methods.
    recording = sd.read_spikes(SHARED / "peer" / "spikes_p0237.csv")
    low, high = sd.infer(recording, method=method, level=level).interval
    assert low < 0.0237 < high < low + 0.01


@pytest.mark.parametrize("seconds", [0.1, 0.5])
def test_short_epochs_off_the_bin_grid_neither_bias_nor_alarm(seconds):
    recording = sd.simulate(sd.Model(p=0.01), steps=400_000, seed=2, record=200).recording
    starts = np.arange(0.0003, 399, 2 * seconds)
    trials = recording.excluding(np.column_stack([starts, starts + seconds]))
    whole, known, unknown = sd.infer(recording), sd.infer(trials), sd.infer(trials, w=None)
    assert known.p == pytest.approx(whole.p, rel=0.003)
    assert unknown.interval[0] < 0.01 < unknown.interval[1]


def test_the_rates_alone_withstand_a_few_missed_spikes():
    rng, units = np.random.default_rng(0), sd.simulate(sd.Model(p=0.03), seed=5, record=40).recording.units
    thinned = sd.Recording.from_times({u.name: u.times[rng.random(len(u.times)) > 0.002] for u in units})
    whole = sd.Recording.from_times({u.name: u.times for u in units})
    clean, spoilt = (sd.infer(recording, w=None).surface for recording in (whole, thinned))
    assert spoilt.from_rates_alone().profile.interval == pytest.approx(
        clean.from_rates_alone().profile.interval, rel=0.02
    )
    assert spoilt.profile.interval[1] < clean.profile.interval[0]


def test_a_w_that_passes_but_is_disfavoured_is_flagged():
    def flagged(w):
        sample = sd.simulate(sd.Model(w=w, p=0.0003 / w), seed=1, record=0).sample()
        return sum("another w" in sd.infer(sample[k : k + 15]).headline for k in range(0, 900, 15))

    assert flagged(0.01) <= 2 < flagged(0.017)


def test_a_network_that_needs_its_start_keeps_it():
    settings = {"n": 200, "w": 0.05, "baseline": -0.02, "v0": 0.5}
    recording = sd.simulate(sd.Model(p=0.08, **settings), steps=20_000, seed=1).recording
    assert sd.infer(recording, **settings).p == pytest.approx(0.08, rel=0.15)
