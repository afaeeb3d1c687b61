import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sbi_dash import InputError, Recording
from sbi_dash.spikes.export import write_spikes, write_unit_table
from sbi_dash.spikes.readers import read_spikes
from sbi_dash.spikes.recording import Unit

NAMES = (
    st.text(max_size=6)
    | st.text("=+-@'\"#%,; \t\n|.01a", max_size=6)
    | st.sampled_from(["NA", "Total", "time"])
)
TIMES = st.lists(st.floats(-100, 100), max_size=8)


def exported(writer, recording):
    file = io.BytesIO()
    writer(recording, file)
    return pd.read_csv(io.BytesIO(file.getvalue()))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    units=st.dictionaries(NAMES, st.tuples(TIMES, NAMES | st.just("noise")), min_size=1, max_size=4),
    bounds=st.lists(st.floats(-100, 100), min_size=2, max_size=12, unique=True),
    bin_width=st.sampled_from([0.001, 0.0005, 0.02]),
)
def test_what_is_written_reads_back_identically(units, bounds, bin_width, tmp_path_factory):
    recording = Recording.from_units(
        [Unit.from_times(name, times, label=label) for name, (times, label) in units.items()],
        epochs=sorted(bounds)[: len(bounds) // 2 * 2],
        bin_width=bin_width,
    )
    path = tmp_path_factory.getbasetemp() / "exported.csv"
    write_spikes(recording, path)
    again = read_spikes(path)
    assert [(unit.name, unit.label, unit.times.tolist()) for unit in again.selected] == [
        (unit.name, unit.label, recording.observed_times(unit).tolist()) for unit in recording.units
    ]
    assert (again.epochs.tolist(), again.bin_width) == (recording.epochs.tolist(), bin_width)


def test_a_long_export_keeps_every_digit(tmp_path):
    times = np.random.default_rng(0).uniform(0, 1000, (2, 300_000))
    recording = Recording.from_times(dict(enumerate(times)))
    write_spikes(recording, tmp_path / "a.csv")
    again = read_spikes(tmp_path / "a.csv")
    assert np.array_equal([unit.times for unit in again.units], np.sort(times))
    assert again.steps == recording.steps


def test_pandas_reads_the_selected_spikes_inside_the_epochs():
    recording = Recording.from_times({"=1+1": [0.5, 0.75, 7], "b": [], "c": [1]}, start=0, stop=2)
    table = exported(write_spikes, recording.select(["=1+1", "b"]))
    assert list(table) == ["unit", "time_s", "observed_from_s", "observed_to_s"]
    assert table.fillna(-1).to_numpy().tolist() == [
        ["'=1+1", 0.5, 0, 2],
        ["'=1+1", 0.75, -1, -1],
        ["b", -1, -1, -1],
    ]


def test_the_unit_table_lists_every_unit_and_spells_out_undefined():
    recording = Recording.from_times({"=1+1": [0.5], "b": []}, start=0, stop=2).select(["b"])
    table = exported(write_unit_table, recording)[["name", "rate_hz", "gamma_shape", "selected"]]
    assert table.to_numpy().tolist() == [["'=1+1", 0.5, "undefined", False], ["b", 0, "undefined", True]]


def test_a_path_that_cannot_be_written_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        write_spikes(Recording.from_times({"a": [1]}), tmp_path / "no" / "a.csv")
