import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from sbi_dash.studies import monte_carlo as mc
from sbi_dash.studies.independence import correlation, squared_mahalanobis
from sbi_dash.studies.queries import judge


def test_error_bars_cover_when_a_graph_is_shared_and_naive_ones_do_not():
    rng = np.random.default_rng(1)
    graphs, experiments, neurons = 8, 2000, 30
    values = rng.normal(size=(graphs, experiments, 1)) + rng.normal(size=(graphs, experiments, neurons))
    rows = mc.estimated("mean", mc.pooled_mean, values, x=range(experiments))
    assert 0.935 < np.mean(rows.value.abs() <= mc.margins(rows)) < 0.965
    naive = 1.96 * stats.sem(mc.pooled(values), axis=-1)
    assert np.mean(rows.value.abs() <= naive) < 0.6


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(2, 25), st.integers(1, 4), st.integers(1, 3), st.integers(0, 999))
def test_rows_carry_their_labels_and_the_standard_error_of_a_mean(graphs, points, series, seed):
    values = np.random.default_rng(seed).normal(size=(graphs, points, series, 1))
    rows = mc.estimated("mean", mc.pooled_mean, values, p=range(points), s=7, series=range(series))
    for row in rows.itertuples():
        own = values[:, row.p, row.series, 0]
        assert (row.s, row.value, row.error) == pytest.approx((7, own.mean(), stats.sem(own)))


def test_a_few_unanimous_trials_do_not_give_certainty():
    row = mc.estimated_share("share", mc.pooled, np.ones((4, 3)), x=0)
    assert row.value[0] == 1
    assert mc.margins(row)[0] > 1 - stats.binomtest(12, 12).proportion_ci().low - 0.01


def test_distance_is_kolmogorovs_and_skips_undefined_values():
    values = np.random.default_rng(2).beta(2, 3, 200)
    found = mc.distance_from_uniform(np.r_[np.nan, values, np.nan])
    assert found == pytest.approx(stats.kstest(values, "uniform").statistic)


def test_chance_alone_does_not_refute_a_distribution():
    shares = np.random.default_rng(5).random((8, 200, 5))
    rows = mc.estimated_distance("distance", mc.pooled, shares, x=range(200))
    assert judge(rows, high=0.05) == "undecided"
    naive = mc.estimated(
        "distance", lambda own: mc.distance_from_uniform(mc.pooled(own)), shares, x=range(200)
    )
    assert judge(naive, high=0.05) == "does not hold"


def test_mahalanobis_distance_follows_chi_squared_only_for_gaussian_neurons():
    rng, s = np.random.default_rng(3), 6
    shared = rng.normal(size=(20_000, 1, 1))
    gaussian, skewed = shared + rng.normal(size=(20_000, 1, s)), shared + rng.exponential(size=(20_000, 1, s))
    flat = gaussian[:, 0] - gaussian.mean()
    textbook = np.einsum("ki,ij,kj->k", flat, np.linalg.inv(np.cov(flat.T)), flat)
    assert squared_mahalanobis(gaussian, s)[0] == pytest.approx(textbook, rel=0.1, abs=0.05)
    distances = [
        mc.distance_from_uniform(special.chdtr(s, squared_mahalanobis(x, s)))[0] for x in (gaussian, skewed)
    ]
    assert distances[0] < 0.01 < 0.05 < distances[1]


def test_correlation_leaves_out_pairs_with_an_undefined_value():
    pairs = np.random.default_rng(4).multivariate_normal([0, 0], [[1, 0.5], [0.5, 2]], 300).T
    pairs[0, :20] = np.nan
    assert correlation(pairs[None, None])[0] == pytest.approx(np.corrcoef(pairs[:, 20:])[0, 1])


@pytest.mark.parametrize(
    ("values", "outcome"),
    [
        ([0.1, 0.5], "holds"),
        ([0.1, 0.95], "undecided"),
        ([0.95, 1.5], "does not hold"),
        ([np.nan], "undecided"),
    ],
)
def test_a_claim_is_only_decided_beyond_its_error(values, outcome):
    assert judge(pd.DataFrame({"value": values, "error": 0.05, "groups": 25}), high=1) == outcome
