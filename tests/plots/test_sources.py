import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.plots.raster import RasterChart
from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.plots.run_source import RunSource
from sbi_dash.plots.screen import MAX_BANDS, MAX_COLUMNS, Window, describe


@pytest.fixture(scope="module")
def run():
    return sd.simulate(sd.Model(n=301, p=0.1), steps=100_000, seed=3, record=0)


@pytest.fixture(scope="module", params=["run", "recording"])
def source(request, run):
    return RunSource(run) if request.param == "run" else RecordingSource(run.record(range(301)))


def test_a_close_view_has_exactly_the_windows_spikes(source, run):
    screen = source.screen(Window(4.001, 5.3, 17, 40))
    steps, rows = np.nonzero(run.raster(4001, 5300)[:, 17:40])
    drawn = zip(np.rint(screen.spikes[0] * 1000), screen.spikes[1], strict=True)
    assert sorted(drawn) == sorted(zip(steps + 4001, rows + 17, strict=True))
    assert describe(screen, source).startswith(f"Single spikes: {len(steps):,} in view, from 23 of 301")


@pytest.mark.parametrize("window", [Window(0, 100, 0, 301), Window(3.0005, 12.3, 0, 301)])
def test_a_wide_view_has_the_true_rates_in_one_screenful(source, run, window):
    screen = source.screen(window)
    edges = np.ceil(screen.edges * 1000 - 1e-6).astype(int)
    counts = np.add.reduceat(run.raster(edges[0], edges[-1]), edges[:-1] - edges[0], dtype=int)
    rates = 1000 * counts.T / np.diff(edges)
    assert screen.spikes is None
    assert len(screen.density) <= MAX_BANDS
    assert len(screen.rate) <= MAX_COLUMNS + 1
    np.testing.assert_allclose(screen.rate, rates.mean(axis=0))
    np.testing.assert_allclose(screen.density[0], rates[:2].mean(axis=0))
    np.testing.assert_allclose(screen.density[-1], rates[300])  # A band of one.
    assert describe(screen, source).startswith("Density of all 301")


def test_excluded_time_is_not_drawn_as_silence_and_does_not_dilute_rates():
    steady = sd.Recording.from_times({"a": np.arange(100_000) / 1000, "noise": [1.0]})
    source = RecordingSource(steady.select(["a"]).excluding([[10.1, 20.1]]))
    screen = source.screen(source.whole)
    inside = (screen.edges[:-1] >= 10.1) & (screen.edges[1:] <= 20.1)
    assert np.isnan(screen.rate[inside]).all()
    np.testing.assert_allclose(screen.rate[~inside], 1000)
    times, _ = source.screen(Window(10, 20.2, 0, 1)).spikes
    assert len(times) == 200


def test_a_recording_with_nothing_selected_gets_a_message():
    with pytest.raises(sd.InputError, match="nothing to draw"):
        RecordingSource(sd.Recording.from_times({"a": [1.0]}).select([]))


def test_names_reach_the_axis_as_data():
    chart = RasterChart()
    chart.frame(RecordingSource(sd.Recording.from_times({"$$x$$": [1.0], '");(': [2.0]})))
    formatter = chart.figure.yaxis[0].formatter
    names = formatter.args["names"].data["name"]
    assert {name.replace("\u200b", "") for name in names} == {"$$x$$", '");('}
    assert not any("$$" in name or name in formatter.code for name in names)


def test_zooming_out_stays_inside():
    whole = Window(5, 15, 0, 100)
    assert Window(5, 6, 90, 100).zoomed(3, 2).inside(whole) == Window(5, 8, 80, 100)
    assert whole.zoomed(3, 2).inside(whole) == whole
