"""The container, its binning and its statistics."""

from types import SimpleNamespace

import neo
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from sbi_dash import InputError, Recording
from sbi_dash.spikes.binning import bins_of

seeded = settings(derandomize=True, deadline=None)


@seeded
@given(st.integers(-(10**10), 10**10), st.sampled_from([1000, 15_000, 20_000, 30_000]))
def test_a_sample_is_in_the_bin_that_integers_give(sample, rate):
    assert bins_of(np.array([sample / rate]), 0.001)[0] == sample * 1000 // rate


@seeded
@given(
    st.lists(st.integers(-500, 3000)), st.lists(st.integers(-40, 250), min_size=2, max_size=8, unique=True)
)
def test_statistics_match_a_plain_count(tenths, bounds):
    epochs = np.reshape(sorted(bounds)[: len(bounds) // 2 * 2], (-1, 2))
    bins = np.unique(np.array(tenths, int) // 10)
    inside = [bins[(start <= bins) & (bins < stop)] for start, stop in epochs]
    gaps = np.concatenate([np.diff(part) for part in inside])
    statistics = Recording.from_times({"a": np.array(tenths) / 10_000}, epochs=epochs / 1000).statistics
    assert (statistics.steps, statistics.counts[0]) == (np.diff(epochs).sum(), sum(map(len, inside)))
    assert statistics.interval_sums[0] == pytest.approx(
        [len(gaps), gaps.sum(), gaps @ gaps, np.log(gaps).sum()]
    )


@pytest.mark.parametrize("shape", [0.3, 1, 7, 200])
def test_gamma_shape_and_cv_agree_with_scipy(shape):
    gaps = np.ceil(np.random.default_rng(1).gamma(shape, 200 / shape, 3000))
    statistics = Recording.from_times({"a": np.r_[0, gaps.cumsum()] / 1000}).statistics
    assert statistics.shapes[0] == pytest.approx(stats.gamma.fit(gaps, floc=0)[0], rel=1e-6)
    assert statistics.cvs[0] == pytest.approx(stats.variation(gaps))


def test_epochs_are_cut_and_the_original_is_unchanged():
    recording = Recording.from_times({"a": [1, 9]}, start=0, stop=10)
    assert recording.excluding([[2, 3], [2.5, 4]]).between(1, 20).epochs.tolist() == [[1, 2], [4, 10]]
    assert recording.excluding([]).epochs.tolist() == [[0, 10]]
    assert recording.between(20, 30).steps == 0


@pytest.mark.parametrize(
    "make",
    [
        lambda: Recording.from_times({"a": [np.nan]}),
        lambda: Recording.from_times({"a": ["x"]}),
        lambda: Recording.from_times({"a": [1]}, start=2, stop=1),
        lambda: Recording.from_times({1: [1], "1": [2]}),
        lambda: Recording.from_times({"a": [1]}).select(["b"]),
        lambda: Recording.from_raster([[0, 0.5, 1]]),
        lambda: Recording.from_raster(np.eye(3)),
        lambda: Recording.from_raster([[0, 1]], names=["a", "b"]),
        lambda: Recording.from_neo([[1, 2]]),
        lambda: Recording.from_tsgroup({}),
    ],
)
def test_bad_input_is_an_input_error(make):
    with pytest.raises(InputError):
        make()


def test_from_neo(trains):
    segment = neo.Segment()
    segment.spiketrains.append(neo.SpikeTrain([520, 505], units="ms", t_start=500, t_stop=1500, name="a"))
    segment.spiketrains.append(neo.SpikeTrain([1.0], units="s", t_stop=2, name="b"))
    for source in (segment, segment.spiketrains):
        recording = Recording.from_neo(source)
        assert trains(recording) == {"a": [0.505, 0.52], "b": [1]}
        assert recording.epochs.tolist() == [[0.5, 1.5]]


def test_from_tsgroup_keeps_a_spike_on_the_closed_end():
    support = SimpleNamespace(start=[0, 10], end=[1, 11])
    group = SimpleNamespace(time_support=support, items={4: SimpleNamespace(t=[0.5, 11.0])}.items)
    recording = Recording.from_tsgroup(group)
    assert (recording.names, recording.statistics.counts[0], recording.steps) == (("4",), 2, 2001)


def test_from_raster_either_way_round():
    raster = np.random.default_rng(0).random((3, 5000)) < 0.2
    for recording in (Recording.from_raster(raster), Recording.from_raster(raster.T)):
        assert recording.statistics.rates.tolist() == raster.mean(axis=1).tolist()


@pytest.mark.parametrize(("shape", "unit_axis"), [((500, 1000), 1), ((1000, 500), 0)])
def test_from_raster_asks_about_a_nearly_square_array(shape, unit_axis):
    with pytest.raises(InputError, match="give unit_axis"):
        Recording.from_raster(np.eye(*shape))
    recording = Recording.from_raster(np.eye(*shape), unit_axis=unit_axis)
    assert (len(recording.units), recording.steps) == (1000, 500)


def test_a_string_is_one_name():
    recording = Recording.from_times({"1": [1], "2": [2], "12": [3]})
    assert recording.select("12").names == ("12",)
    assert recording.select([1, 2]).names == ("1", "2")
    assert Recording.from_raster([[0, 1]], names="ab").names == ("ab",)
    with pytest.raises(InputError, match="for 2 units"):
        Recording.from_raster(np.eye(2, 50), names="ab")
