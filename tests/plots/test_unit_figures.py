import numpy as np
import pytest

from sbi_dash import Recording
from sbi_dash.plots import correlogram
from sbi_dash.plots.log_intervals import log_intervals_of


@pytest.fixture
def poisson():
    random = np.random.default_rng(0)
    return Recording.from_times({name: random.uniform(0, 1000, 50_000) for name in "ab"})


@pytest.mark.parametrize("max_pairs", [1e9, 1e6])
def test_independent_trains_lie_on_the_chance_line(poisson, max_pairs, monkeypatch):
    monkeypatch.setattr(correlogram, "_MAX_PAIRS", max_pairs)
    shown = correlogram.correlogram_of(poisson, "a", "b", 1.0)
    assert shown.counts.mean() == pytest.approx(shown.chance, rel=0.01)
    assert ("from the first 20%" in shown.describe()) == (max_pairs == 1e6)


def test_intervals_on_a_grid_show_no_comb_and_none_is_lost():
    steps = np.random.default_rng(0).geometric(0.05, 100_000)
    shown = log_intervals_of(Recording.from_times({"a": np.cumsum(steps) / 1000}), "a")
    assert (shown.density * np.diff(np.log10(shown.edges))).sum() == pytest.approx(1)
    assert (np.diff(shown.density[shown.edges[1:] < 0.01]) > 0).all()
