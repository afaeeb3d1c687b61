"""Tables whose numbers alone must show what they are."""

import numpy as np
import pandas as pd
import pytest

from sbi_dash.spikes.readers import Question, read_spikes

IDS = np.random.default_rng(0).integers(1, 7, 400)
SAMPLES = np.random.default_rng(1).integers(20, 3000, 400).cumsum()
TIMES = 4397 + (SAMPLES + 0.5) / 1024


def by_id(times):
    return {str(unit): times[np.equal(IDS, unit)].tolist() for unit in range(1, 7)}


def lines(*columns, separator=";"):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


@pytest.mark.parametrize("columns", [[0, 1], [1, 0]])
@pytest.mark.parametrize("spelling", ["%d", "%.18e"])
@pytest.mark.parametrize("units", [3, 2000])
def test_bare_ids_and_samples_are_told_apart(tmp_path, columns, spelling, units):
    rng = np.random.default_rng(units)
    table = np.column_stack([rng.integers(units, size=30_000), rng.integers(300, size=30_000).cumsum()])
    np.savetxt(tmp_path / "spikes.csv", table[:, columns], spelling, "\t")
    recording = read_spikes(tmp_path / "spikes.csv", time_unit="samples", sampling_rate=30_000)
    expected = {str(unit): (table[table[:, 0] == unit, 1] / 30_000).tolist() for unit in range(units)}
    assert {unit.name: unit.times.tolist() for unit in recording.units} == expected


def test_row_numbers_beside_unsorted_whole_numbers_are_not_taken_for_times(tmp_path):
    table = np.column_stack([np.arange(500), np.random.default_rng(0).integers(10**6, size=500)])
    np.savetxt(tmp_path / "spikes.csv", table, "%d", ",")
    with pytest.raises(Question, match="layout"):
        read_spikes(tmp_path / "spikes.csv", time_unit="ms")


def test_ids_written_with_decimals_do_not_become_times(tmp_path):
    table = np.column_stack([np.repeat([1, 2, 3], 60), np.random.default_rng(0).integers(9, 99, 180)])
    table[:, 1] = table[:, 1].reshape(3, 60).cumsum(axis=1).ravel()
    np.savetxt(path := tmp_path / "spikes.csv", table, "%.1f,%d")
    with pytest.raises(Question, match="more than one way"):
        read_spikes(path, time_unit="ms")
    assert read_spikes(path, time_unit="ms", layout="unit-time").names == ("1", "2", "3")


def test_a_train_padded_with_zeros_is_no_column_of_ids(read):
    text = lines(SAMPLES, np.r_[SAMPLES[:80] + 5, [0] * 320])
    with pytest.raises(Question, match="more than one way"):
        read(text, time_unit="ms")
    assert [len(unit.times) for unit in read(text, time_unit="ms", layout="columns").units] == [400, 80]


def test_names_with_a_point_do_not_become_times(read):
    text = lines([f"2.{unit}" for unit in IDS], SAMPLES)
    with pytest.raises(Question, match="more than one way"):
        read(text, time_unit="ms")
    assert len(read(text, time_unit="ms", layout="unit-time").units) == 6
    assert len(read(text.replace("2.", "TT2."), time_unit="ms").units) == 6


@pytest.mark.parametrize("times", [TIMES, TIMES - 4397, SAMPLES + 40_000])
@pytest.mark.parametrize("index", [False, True])
def test_pandas_default_header_is_no_spike(times, index, read, trains):
    series = pd.Series(times).to_csv(index=index)
    assert trains(read(series, time_unit="ms")) == {"spikes": (times / 1000).tolist()}


@pytest.mark.parametrize("columns", [(IDS, SAMPLES), (SAMPLES, IDS), (IDS, TIMES), (TIMES, IDS)])
def test_pandas_default_header_over_pairs_is_no_spike(columns, read, trains):
    recording = read(pd.DataFrame(dict(enumerate(columns))).to_csv(index=False, sep="\t"), time_unit="ms")
    assert trains(recording) == by_id(max(columns, key=np.max) / 1000)
    assert any("taken as column names" in note for note in recording.notes)


@pytest.mark.parametrize("text", [lines(range(0, 3000, 100)), lines(np.arange(30) / 4), "0\n0.5\n1.25\n"])
def test_a_real_spike_at_zero_stays(text, read):
    assert len(read(text, time_unit="s").units[0].times) == text.count("\n")


@pytest.mark.parametrize("mark", [" ", "\N{NO-BREAK SPACE}", "'"])
def test_thousands_parted_by_spaces(mark, read, trains):
    text = lines(IDS, [f"{sample:,}".replace(",", mark) for sample in SAMPLES])
    assert trains(read(text, time_unit="ms")) == by_id(SAMPLES / 1000)


def test_points_that_may_part_thousands(read, trains):
    text = "unit;time_ms\n" + lines("aaaa", ["860", "1.135", "2.660", "12.781"])
    with pytest.raises(Question, match="decimals or thousands"):
        read(text)
    assert trains(read(text, decimal=",")) == {"a": [0.86, 1.135, 2.66, 12.781]}
    assert len(read(text.replace("860", "0.860")).units[0].times) == 4


def test_many_neurons_over_few_steps_are_not_swapped(read):
    neurons, steps = np.nonzero(np.random.default_rng(0).random((1000, 100)) < 0.1)
    text = lines(neurons, steps.astype(float))
    with pytest.raises(Question, match="more than one way"):
        read(text, time_unit="ms")
    assert len(read(lines(steps, neurons.astype(float)), time_unit="ms").units) == 100
