from functools import partial

import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.studies.queries import pick

STEPS, NAME = 2000, "minus-rate"


def simulated(seed, p=0.0317, steps=STEPS):
    return sd.simulate(sd.Model(p=p), steps=steps, seed=seed, record=10).recording


@pytest.fixture(scope="module")
def table():
    return sd.tabulate(lambda spikes, steps: -len(spikes) / steps, steps=STEPS, graphs=2, name=NAME)


def test_the_rate_as_an_own_statistic_agrees_with_the_built_in_one(table):
    for seed in range(5):
        recording = simulated(seed)
        own, built_in = table.infer(recording), sd.infer(recording, method="rate-gaussian")
        width = np.ptp(built_in.curve.interval)
        assert own.curve.interval == pytest.approx(built_in.curve.interval, abs=0.2 * width)
        assert own.to_dict()["method"] == f"{NAME}-gaussian"
    assert abs(table.infer(simulated(0, p=0.04)).curve.p_hat - built_in.curve.p_hat) > width


def test_whole_floats_serve_as_numbers():
    def spike_count(spikes, steps):
        return len(spikes)

    small = sd.Model(n=100, w=0.1)
    floats = sd.tabulate(spike_count, small, steps=1e3, graphs=2.0, seed=1.0, workers=1)
    integers = sd.tabulate(spike_count, small, steps=1000, graphs=2, seed=1, workers=1)
    assert floats.table.spec.key == integers.table.spec.key
    np.testing.assert_array_equal(floats.mean, integers.mean)
    result = sd.run_studies("sensitivity", steps=1e3, points=3.0, graphs=3, workers=1)["sensitivity"]
    assert '"steps": 1000,' in result.settings.to_json()


@pytest.mark.parametrize("steps", [2000.5, "2000", float("nan"), 10])
def test_other_lengths_get_one_message_everywhere(steps):
    for function in (partial(sd.tabulate, len), sd.run_studies):
        with pytest.raises(sd.InputError, match="steps must be a whole number from 1,000 to 10,000,000"):
            function(steps=steps)


def test_the_model_check_still_comes_first(table):
    poisson = sd.Recording.from_raster(np.random.default_rng(1).random((10, STEPS)) < 0.15)
    fit = table.infer(poisson, density="histogram")
    assert (fit.verdict, fit.p) == ("rejected", None)


def test_a_table_serves_only_its_own_length(table):
    with pytest.raises(sd.InputError, match="Tabulate with steps=4000"):
        table.infer(simulated(1, steps=4000))
    with pytest.raises(sd.InputError, match="without gaps"):
        table.infer(simulated(1, steps=2100).excluding([1, 1.1]))


def test_a_table_refuses_more_units_than_its_noise_allows(table):
    many = sd.simulate(sd.Model(), steps=STEPS, seed=1, record=100).recording
    with pytest.raises(sd.InputError, match="graphs=5"):
        table.infer(many)


def test_its_fit_makes_a_report(table, tmp_path):
    fit = table.infer(simulated(2))
    sd.write_report(fit, tmp_path / "own.html")
    assert f"simulated density of their {NAME}" in (tmp_path / "own.html").read_text(encoding="utf-8")


def test_it_joins_every_study(table):
    results = sd.run_studies(statistic=table, points=3, graphs=3)
    for name, result in results.items():
        assert any(NAME in text for text in (*result.table.series, *result.table.quantity)), name
    errors = pick(results["accuracy"].table, "relative error", s=10).set_index("series").value
    assert errors[f"{NAME}-gaussian"] == pytest.approx(errors["rate-gaussian"], rel=0.15)
    with pytest.raises(sd.InputError, match="fixes the model and the steps"):
        sd.run_studies(statistic=table, steps=5000)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda spikes, steps: np.diff(spikes), "must return one number"),
        (lambda spikes, steps: None, "must return one number"),
        (lambda spikes, steps: int(len(spikes) > 5), "has one value, or none, for most neurons"),
        (lambda spikes, steps: len(spikes) / (1e-4 + spikes.sum() % 997 / 997), "outliers that swamp"),
        (lambda spikes, steps: spikes.sum() % 11 if len(spikes) > 20 else np.nan, "cannot tell p"),
    ],
)
def test_an_unusable_statistic_is_refused(function, cause):
    with pytest.raises(sd.InputError, match=cause):
        sd.tabulate(function, sd.Model(n=100, w=0.05), steps=1000, graphs=2, workers=1)
