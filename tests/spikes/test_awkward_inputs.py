"""Kinds of fault that users of other spike tools have met. Those of binary formats are with the formats."""

import numpy as np
import pytest

from sbi_dash import Recording
from sbi_dash.spikes.binning import bins_of
from sbi_dash.spikes.correlograms import intervals
from sbi_dash.spikes.readers import Question
from sbi_dash.spikes.summary import all_notes, unit_table


def one(times, **bounds):
    return Recording.from_times({"a": times}, **bounds)


def test_times_on_a_bin_edge_are_in_the_later_bin():
    assert bins_of(np.array([0.042, 0.043, 0.044, 1.001]), 0.001).tolist() == [42, 43, 44, 1001]


def test_the_last_spike_is_kept_without_a_stated_end():
    assert one([0.001, 0.010]).statistics.counts.tolist() == [2]


def test_spikes_in_one_bin_are_listed_merged_and_noted():
    recording = one([0.0101, 0.0107])
    (row,) = unit_table(recording)
    assert (row.spikes, row.used) == (2, 1)
    assert all_notes(recording) == ["1 spike merged with an earlier one in the same 1 ms bin."]
    assert all_notes(recording.with_bin_width(0.0005)) == []


def test_a_duplicate_is_noted_and_makes_no_interval():
    recording = one([0.1, 0.2, 0.2, 0.4, 0.7])
    assert intervals(recording, "a") == pytest.approx([0.1, 0.2, 0.3])
    assert unit_table(recording)[0].gamma_shape == pytest.approx(5.3752, abs=1e-4)
    assert [note[:17] for note in all_notes(recording)] == ["1 duplicate spike"]


def test_units_without_a_shape_stay_listed():
    rows = unit_table(Recording.from_times({"a": [], "b": [0.5], "c": [0.1, 0.2, 0.3, 0.4]}, start=0, stop=1))
    assert [(row.rate_hz, row.cv, row.gamma_shape) for row in rows] == [
        (0, None, None),
        (1, None, None),
        (4, 0, None),
    ]


def test_unsorted_times_in_a_late_window(read):
    recording = read("unit,time_ms\na,520\na,505\na,550\n").between(0.5, 1.5)
    assert intervals(recording, "a") == pytest.approx([0.015, 0.030])
    assert unit_table(recording)[0].rate_hz == pytest.approx(3)


def test_unsigned_times_do_not_wrap():
    assert intervals(one(np.array([60, 30], np.uint64)), "a").tolist() == [30]


def test_negative_sample_numbers_do_not_wrap(read):
    recording = read("unit,sample\na,-10\na,30\na,60\n", sampling_rate=1000)
    assert recording.units[0].times.tolist() == [-0.01, 0.03, 0.06]
    assert recording.statistics.counts.tolist() == [3]


def test_rates_count_from_the_first_spike():
    assert unit_table(one([4397, 6365]))[0].rate_hz == pytest.approx(2 / 1968, rel=1e-5)


def test_a_spike_after_the_stated_end_is_noted():
    recording = one([0.5, 9.9, 10.2], start=0, stop=10)
    (row,) = unit_table(recording)
    assert (row.used, row.rate_hz) == (2, pytest.approx(0.2))
    assert all_notes(recording) == ["1 spike outside the observed time excluded."]


def test_no_interval_spans_two_epochs():
    recording = one([0.2, 0.6, 10.2, 10.6], epochs=[[0, 1], [10, 11]])
    assert unit_table(recording)[0].rate_hz == pytest.approx(2)
    assert intervals(recording, "a") == pytest.approx([0.4, 0.4])
    assert recording.statistics.interval_sums[0, :2].tolist() == [2, 800]


def test_the_last_digit_survives_without_a_final_newline(read, trains):
    assert trains(read("unit,time_s\na,20000.0001\na,20000.0009")) == {"a": [20000.0001, 20000.0009]}


@pytest.mark.parametrize("padding", ["", " ", "NaN", "0"])
def test_padding_is_not_spikes(padding, read, trains):
    text = "a\tb\tc\n0.1\t0.2\t0.3\n_\t0.5\t0.6\n_\t_\t0.9\n".replace("_", padding)
    assert trains(read(text, time_unit="s")) == {"a": [0.1], "b": [0.2, 0.5], "c": [0.3, 0.6, 0.9]}


def test_nest_3(read):
    (unit,) = read(
        "# NEST version: 3.6\n# RecordingBackendASCII version: 2\nsender\ttime_ms\n1 9.900\n1 21.800\n"
    ).units
    assert unit.times == pytest.approx([0.0099, 0.0218], abs=1e-15)


def test_the_time_unit_is_asked_with_what_each_choice_implies(read):
    with pytest.raises(Question, match=r"--time-unit .*time_unit=") as asked:
        read("unit,time\na,0\na,100\n")
    choices = dict(asked.value.choices)
    assert list(choices) == ["s", "ms", "us", "samples"]
    assert choices["s"] == "it lasts 100 s, with a median rate of 0.02 Hz"
    assert choices["ms"] == "it lasts 0.1 s, with a median rate of 20 Hz"


def test_the_user_picks_one_of_20_wells(read):
    wells = [f"{row}{column}" for row in "ABCD" for column in range(1, 6)]
    text = "Time (s),Electrode\n" + "".join(f"0.5,{well}_11\n" for well in wells)
    with pytest.raises(Question, match="--well") as asked:
        read(text)
    assert [choice.value for choice in asked.value.choices] == wells
    assert read(text, well="B2").names == ("B2_11",)


def test_names_are_text_in_natural_order(read):
    assert read("unit,time_s\nu10,1\nu2,1\n=1+1,1\n<b>x</b>,1\n").names == ("<b>x</b>", "=1+1", "u2", "u10")
