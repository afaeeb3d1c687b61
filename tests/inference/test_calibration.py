"""Small versions of benchmarks/accuracy.py. The truth is the simulated p; every claim has a control."""

import numpy as np
import pytest
from scipy import stats

import sbi_dash as sd
from sbi_dash.inference.methods import METHODS
from sbi_dash.inference.tables.catalogue import SHIPPED
from sbi_dash.inference.tables.store import get_table


def covers(hits, level=0.95):
    return stats.binomtest(int(np.sum(hits)), len(hits), level).pvalue > 0.005


def hits(cases, factor=1.0, **options):
    return [
        low <= factor * p <= high for p, x in cases for low, high in [sd.infer(x, **options).curve.interval]
    ]


@pytest.mark.parametrize("s", [1, 10, 1000])
def test_the_default_interval_covers(networks, s):
    cases = [(p, sample[:s]) for p, sample in networks]
    assert covers(hits(cases))
    assert covers(hits(cases, level=0.68), 0.68)
    assert not covers(hits(cases, factor=1 + 0.3 / s**0.5))


@pytest.mark.parametrize("method", list(METHODS)[1:])
def test_the_papers_intervals_cover_for_ten_neurons_at_the_real_length(networks, method):
    cases = [(p, sample[:10]) for p, sample in networks]
    assert 0.9 < np.mean(hits(cases, method=method)) < 0.99
    assert np.mean(hits(cases, factor=1.5, method=method)) < 0.7


def test_the_papers_interval_is_too_narrow_for_half_the_network(networks):
    assert not covers(hits([(p, sample[:500]) for p, sample in networks], method="rate-gaussian"))


@pytest.mark.parametrize("s", [5, 500])
def test_false_alarms_are_rare_and_the_data_suffice(networks, s):
    verdicts = [sd.infer(sample[:s]).verdict for _, sample in networks]
    assert set(verdicts) <= {"fits", "rejected"}
    assert verdicts.count("rejected") <= 8
    assert [sd.infer(sample[:500], w=0.02).verdict for _, sample in networks[:20]].count("fits") == 0


def test_the_start_up_does_not_bias_the_default():
    """At p = 0.006 the paper's table, which starts from v0, misreads a stationary recording's rate."""
    estimates = {"default": [], "rate-gaussian": []}
    for seed in range(30):
        run = sd.simulate(sd.Model(p=0.006, v0=0.001), steps=4000, seed=seed, record=0)
        for method, found in estimates.items():
            found.append(
                [sd.infer(run.record(range(300), t, t + 2000), method=method).curve.p_hat for t in (0, 2000)]
            )
    gaps = {method: np.diff(found).mean() / 0.006 for method, found in estimates.items()}
    assert abs(gaps["default"]) < 0.01 < 0.02 < gaps["rate-gaussian"]


def test_rate_gaussian_is_the_product_of_scipys_densities(run):
    sample = sd.simulate(run.model, seed=1, record=7).recording
    figures, rates = get_table(SHIPPED[0]).figures, [[len(unit.times) / 10**6] for unit in sample.units]
    expected = stats.norm.logpdf(rates, figures["rate_mean"][:, -1], figures["rate_variance"][:, -1] ** 0.5)
    np.testing.assert_allclose(
        sd.infer(sample, method="rate-gaussian").curve.log_likelihood, expected.sum(axis=0), atol=1e-3
    )


def test_unknown_w_recovers_what_a_wrong_w_misses():
    for seed, (w, p) in enumerate([(0.006, 0.035), (0.018, 0.02)]):
        sample = sd.simulate(sd.Model(w=w, p=p), seed=seed, record=0).sample()[:100]
        fit = sd.infer(sample, w=None, level=0.99)
        assert fit.interval[0] < p < fit.interval[1] < 1.8 * fit.interval[0]
        assert fit.w_interval[0] < w < fit.w_interval[1]
        assert fit.npw == pytest.approx(1000 * p * w, rel=0.06)
        assert abs(np.log(sd.infer(sample).curve.p_hat / p)) > 0.4


def test_a_table_built_on_demand_covers_for_a_variant():
    settings = {"n": 200, "w": 0.03, "baseline": 0.005, "decay": 0.9}
    runs = [
        sd.simulate(sd.Model(p=0.07, **settings), steps=10_000, seed=seed, record=0) for seed in range(200)
    ]
    cases = [(0.07, run.sample()[:50]) for run in runs]
    assert covers(hits(cases, **settings))
    assert not covers(hits(cases, **settings | {"decay": 1.0}))
    assert [sd.infer(sample, **settings).verdict for _, sample in cases].count("fits") >= 193


@pytest.mark.parametrize("s", [5, 400])
def test_a_plan_predicts_the_intervals_width(networks, s):
    ratios = [
        np.ptp(sd.infer(x[:s]).curve.interval) / sd.plan(sd.Model(p=p)).width(s, 5000)
        for p, x in networks[:25]
    ]
    assert np.median(ratios) == pytest.approx(1, abs=0.04)


def test_a_plan_finds_the_fewest_neurons():
    plan = sd.plan(sd.Model(p=0.02))
    needed = plan.neurons_needed(0.002, 10**5)
    assert plan.width(needed, 10**5) <= 0.002 < plan.width(needed - 1, 10**5)
    assert plan.neurons_needed(1e-4, 10**5) is None
    assert sd.plan(sd.Model(p=0.135)).neurons_needed(0.05, 10**5) is None
    with pytest.raises(sd.InputError, match="saturates"):
        sd.plan(sd.Model(p=0.5))
