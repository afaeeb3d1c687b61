import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from sbi_dash.inference.curve import Curve
from sbi_dash.inference.tables.spec import PAPER_GRID


@settings(derandomize=True, deadline=None)
@given(st.floats(0.03, 0.07), st.floats(1e-5, 0.005), st.floats(0.5, 0.999))
def test_a_gaussian_likelihood_gives_its_mean_and_quantiles_however_coarse_the_grid(mean, deviation, level):
    curve = Curve(PAPER_GRID, stats.norm.logpdf(PAPER_GRID, mean, deviation), level)
    assert curve.p_hat == pytest.approx(mean, abs=1e-9)
    assert curve.interval == pytest.approx(stats.norm.interval(level, mean, deviation), abs=1e-7)
    assert curve.at(np.array(curve.interval)) == pytest.approx(curve.threshold, abs=1e-4)
    assert curve.bounded


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-50, 0), min_size=96, max_size=96))
def test_any_curve_has_nested_intervals_round_its_maximum(values):
    narrow, wide = (Curve(PAPER_GRID, np.array(values), level) for level in (0.5, 0.99))
    ends = [wide.interval[0], narrow.interval[0], narrow.p_hat, narrow.interval[1], wide.interval[1]]
    assert (np.diff(ends) >= -1e-12).all()


def test_a_maximum_at_the_edge_is_flagged():
    curve = Curve(PAPER_GRID, -1000 * PAPER_GRID, 0.95)
    assert (curve.at_edge, curve.bounded, curve.p_hat) == (True, False, 0.005)
