import numpy as np
import pytest
from scipy import stats

import sbi_dash as sd
from sbi_dash.plots.graph import MatrixChart, NodeChart
from sbi_dash.plots.intervals import intervals_of
from sbi_dash.plots.screen import Window
from sbi_dash.plots.traces import trace


@pytest.fixture(scope="module")
def chain():
    """0 → 1 → 2."""
    model = sd.Model(n=3, w=0.2, v0=0, baseline=0.05)
    return sd.simulate(model, steps=20_000, seed=1, graph=np.eye(3, k=1))


def test_a_trace_rises_with_its_partners_spikes_and_resets_with_its_own(chain):
    traces = trace(chain, 1, Window(1, 3, 0, 3))
    assert traces.neurons == [1, 0]
    own, partner = traces.spikes[:-1].T
    v = traces.potentials[:, 0]
    assert own.any()
    np.testing.assert_allclose(v[1:], np.where(own, 0, v[:-1] + 0.2 * partner), atol=1e-6)


def test_a_long_window_has_no_traces(chain):
    assert trace(chain, 1, Window(0, 20, 0, 3)).potentials.size == 0


def test_the_gamma_fit_is_scipys(chain):
    intervals = intervals_of(chain.recording, "1")
    gaps = np.diff(np.flatnonzero(chain.raster()[:, 1]))
    fit = stats.gamma(*stats.gamma.fit(gaps, floc=0))
    at = np.array([2.0, 10, 30])
    np.testing.assert_allclose(intervals.gamma_density(at), fit.pdf(at), rtol=1e-4)
    assert intervals.density @ np.diff(intervals.edges) == pytest.approx(1, abs=0.002)


def test_intervals_do_not_span_a_gap_and_few_get_no_fit():
    recording = sd.Recording.from_times({"a": [0.1, 0.2, 5.0, 5.3], "b": [1.0]}).excluding([[2, 3]])
    assert intervals_of(recording, "a").describe() == "2 intervals, mean 200.0 ms: too few for a gamma fit."
    assert intervals_of(recording, "b").count == 0


def test_arrows_and_the_matrix_point_from_source_to_target(chain):
    nodes, matrix = NodeChart(), MatrixChart()
    nodes.show(chain.graph, 0)
    arrows = nodes.figure.select_one({"name": "arrows"}).data
    tips = [nodes.neuron_at(xs[0], ys[0]) for xs, ys in zip(arrows["xs"], arrows["ys"], strict=True)]
    assert tips == [1, 2]
    matrix.show(chain.graph, 0)
    cells = matrix.figure.select_one({"name": "matrix"}).data["image"][0]
    assert (cells % 2 == np.eye(3, k=1)).all()  # An image's first index is y: "From neuron".
