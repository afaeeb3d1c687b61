"""The unit table, gaps, correlograms and the command that prints them."""

import argparse

import numpy as np
import pytest

from sbi_dash import Recording
from sbi_dash.cli.inspect import add_inspect
from sbi_dash.spikes.correlograms import correlogram
from sbi_dash.spikes.gaps import common_gaps
from sbi_dash.spikes.readers import read_spikes
from sbi_dash.spikes.summary import unit_table


def poisson(seed, units, rate, seconds):
    rng = np.random.default_rng(seed)
    return {unit: rng.uniform(0, seconds, rng.poisson(rate * seconds)) for unit in range(units)}


def test_refractory_violations_leave_out_duplicates_and_the_period_itself():
    recording = Recording.from_times({"a": [0.1, 0.1, 0.101, 0.1025, 0.2]}).select([])
    assert unit_table(recording)[0].refractory_violations == 1


@pytest.mark.parametrize(("units", "rate"), [(1, 0.02), (1, 1), (3, 0.2), (10, 2), (20, 10)])
def test_stationary_poisson_trains_have_no_gaps(units, rate):
    for seed in range(30):
        assert len(common_gaps(Recording.from_times(poisson(seed, units, rate, 600), start=0, stop=600))) == 0


def test_gaps_are_found_and_excluding_them_loses_no_spike():
    times = {unit: t[(t % 30 < 28) & (t < 100)] for unit, t in poisson(0, 10, 5, 110).items()}
    recording = Recording.from_times(times, start=0, stop=110)
    gaps = common_gaps(recording)
    assert gaps.ravel() == pytest.approx([28, 30, 58, 60, 88, 90, 100, 110], abs=0.15)
    cleaned = recording.excluding(gaps)
    assert cleaned.statistics.counts.tolist() == recording.statistics.counts.tolist()
    assert len(common_gaps(cleaned)) == 0


@pytest.mark.parametrize("target", ["a", "b"])
def test_correlograms_match_all_pairs_within_each_epoch(target):
    rng = np.random.default_rng(0)
    bins = {name: rng.integers(400, size=100) for name in "ab"}
    recording = Recording.from_times({name: own / 1000 for name, own in bins.items()}).excluding([0.2, 0.205])
    expected = np.zeros(21, int)
    for i, first in enumerate(bins["a"]):
        for j, second in enumerate(bins[target]):
            together = max(first, second) < 200 or min(first, second) >= 205
            if together and abs(second - first) <= 10 and (i != j or target != "a"):
                expected[second - first + 10] += 1
    lags, counts = correlogram(recording, "a", target, window=0.01)
    assert lags == pytest.approx(np.arange(-10, 11) / 1000)
    assert counts.tolist() == expected.tolist()


def test_inspect_prints_the_table_and_writes_the_selection(write, tmp_path, capsys, trains):
    parser = argparse.ArgumentParser()
    add_inspect(parser.add_subparsers())
    source, out = write("unit,time_s\na,0.5\na,1.5\na,2.5\nb,1\n"), tmp_path / "out.csv"
    options = "--start 0 --stop 4 --exclude 2 3 --units a --bin-width 2"
    args = parser.parse_args(["inspect", str(source), "--out", str(out), *options.split()])
    args.run(args)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "2 units, 4 spikes, 3 s observed"
    assert lines[3].split() == ["a", "3", "0.6667", "undefined", "undefined", "0", "yes"]
    assert (trains(read_spikes(out)), read_spikes(out).bin_width) == ({"a": [0.5, 1.5]}, 0.002)
