"""MATLAB, NumPy and Excel files."""

from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest
from scipy import sparse
from scipy.io import savemat

from sbi_dash import InputError
from sbi_dash.spikes import limits
from sbi_dash.spikes.readers import Question, read_spikes

A, B = [0.5, 1.25, 3.0], [0.75, 2.5]
TIMES, IDS = np.array([0.5, 0.75, 1.25, 2.5, 3]), np.array([1, 2, 1, 2, 1])
BOTH = {"1": A, "2": B}
RASTER = np.zeros((2, 20), bool)
RASTER[0, 3] = RASTER[1, [4, 19]] = True
BINNED = {"1": [0.003], "2": [0.004, 0.019]}


def cell(*items):
    return np.fromiter(items, object)


ARRAYS = {
    "times and ids": ({"times": TIMES, "ids": IDS, "nodes": [1, 2], "amplitudes": -TIMES}, BOTH),
    "Brian": ({"t": TIMES, "i": IDS}, BOTH),
    "unnamed pair": ({"arr_0": IDS, "arr_1": TIMES}, BOTH),
    "per unit": (
        {"u1": A, "u2": B, "u3": [7.0], "u4": [], "fs": 1e4},
        {"u1": A, "u2": B, "u3": [7], "u4": []},
    ),
    "id-time matrix": ({"x": np.c_[IDS, TIMES]}, BOTH),
    "time-id rows": ({"x": np.array([TIMES, IDS])}, BOTH),
    "padded rows": ({"x": [A, [*B, np.nan], [0.1, 0.2, 0.3]]}, BOTH | {"3": [0.1, 0.2, 0.3]}),
    "raster": ({"x": RASTER}, BINNED),
    "turned raster": ({"x": RASTER.T}, BINNED),
    "one train": ({"x": A}, {"a": A}),
}
MATLAB = {
    "cells": ({"x": cell(A, B, [], 7.0)}, BOTH | {"3": [], "4": [7]}),
    "nested": (
        {"s": {"spikes": {"times": cell(A, B), "cluID": [7, 9]}, "isi": cell(B, A)}},
        {"7": A, "9": B},
    ),
    "cell of structs": (
        {"units": cell({"times": A, "name": "a"}, {"times": B, "name": "b"})},
        {"a": A, "b": B},
    ),
    "struct array": ({"units": np.array([(A,), (B,)], [("ts", object)])}, BOTH),
    "sparse": ({"x": sparse.csc_array(RASTER)}, BINNED),
}


@pytest.mark.parametrize(("variables", "expected"), (ARRAYS | MATLAB).values(), ids=ARRAYS | MATLAB)
def test_matlab(variables, expected, tmp_path, trains):
    savemat(tmp_path / "a.mat", variables, do_compression=True)
    assert trains(read_spikes(tmp_path / "a.mat", time_unit="s")) == expected


@pytest.mark.parametrize(("variables", "expected"), ARRAYS.values(), ids=ARRAYS)
def test_npz(variables, expected, tmp_path, trains):
    np.savez(tmp_path / "a.npz", **variables)
    assert trains(read_spikes(tmp_path / "a.npz", time_unit="s")) == expected


def test_npy_with_named_columns_states_its_unit(tmp_path, trains):
    np.save(tmp_path / "a.npy", np.rec.fromarrays([IDS, TIMES * 1000], names="unit,time_ms"))
    assert trains(read_spikes(tmp_path / "a.npy")) == BOTH


@pytest.mark.parametrize("names", [("spikes.times", "spikes.clusters"), ("spike_times", "neuron_ids")])
def test_times_and_ids_in_two_npy_files(names, tmp_path, trains):
    for name, values in zip(names, (TIMES, IDS), strict=True):
        np.save(tmp_path / f"{name}.npy", values)
    assert trains(read_spikes(tmp_path, time_unit="s")) == BOTH


def test_a_lone_vector_does_not_silently_win_over_a_table(tmp_path):
    np.savez(tmp_path / "a.npz", spikes=np.c_[IDS, TIMES, -TIMES], stimuli=A)
    with pytest.raises(Question, match="--variable"):
        read_spikes(tmp_path / "a.npz", time_unit="s")


def test_a_stored_sampling_rate_is_used(tmp_path, trains):
    np.savez(tmp_path / "a.npz", spike_samples=TIMES * 100, clusters=IDS, sampling_rate=100)
    assert trains(read_spikes(tmp_path / "a.npz")) == BOTH


def test_ids_of_another_length_pool_nothing(tmp_path):
    np.savez(tmp_path / "a.npz", times=TIMES, ids=IDS[:-1])
    with pytest.raises(InputError, match="5 spike times but 4 unit ids"):
        read_spikes(tmp_path / "a.npz", time_unit="s")


def test_the_user_picks_between_variables(tmp_path, trains):
    savemat(tmp_path / "a.mat", {"before": cell(B, A), "after": cell(A, B)})
    with pytest.raises(Question, match="--variable"):
        read_spikes(tmp_path / "a.mat", time_unit="s")
    assert trains(read_spikes(tmp_path / "a.mat", time_unit="s", variable="after")) == BOTH


def save_7_3_cells(path, rows):
    with h5py.File(path, "w", userblock_size=512) as file:
        cells = [
            [file.create_dataset(f"#refs#/{i}_{j}", data=[times]).ref for j, times in enumerate(row)]
            for i, row in enumerate(rows)
        ]
        file.create_dataset("s/times", data=cells, dtype=h5py.ref_dtype)
        file["s/times"].attrs["MATLAB_class"] = np.bytes_("cell")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


@pytest.mark.parametrize("kind", ["v7.3 cells", "v5 cells", "v5 structs"])
def test_units_by_trials_are_refused(kind, tmp_path):
    path, cells = tmp_path / "a.mat", cell(A, B, A, B, A, B).reshape(2, 3)
    if kind == "v7.3 cells":
        save_7_3_cells(path, cells.T)
    else:
        structs = np.empty((2, 3), [("times", object)])
        structs["times"] = cells
        savemat(path, {"s": {"times": cells} if kind == "v5 cells" else structs, "onset_times": [1.0, 2.0]})
    with pytest.raises(InputError, match=r"s\.times has 2 × 3 cells"):
        read_spikes(path, time_unit="s")


@pytest.mark.parametrize(
    ("length", "message"), [(2**30, "the limit is"), (10**7, "cells that are not there")]
)
def test_a_shape_declared_inside_a_struct_takes_no_memory(length, message, tmp_path):
    path = tmp_path / "a.mat"
    savemat(path, {"s": {"inner": {"times": cell(*[A] * 7)}}})
    path.write_bytes(path.read_bytes().replace(np.int32([1, 7]).tobytes(), np.int32([1, length]).tobytes()))
    with pytest.raises(InputError, match=message):
        read_spikes(path, time_unit="s")


def test_matlab_7_3(tmp_path, trains):
    path = tmp_path / "a.mat"
    save_7_3_cells(path, [[A, B]])
    assert trains(read_spikes(path, time_unit="s")) == BOTH
    with h5py.File(path, "a") as file:
        file["s/more"] = h5py.ExternalLink(tmp_path / "other.h5", "x")
    with pytest.raises(InputError, match="Links are not followed"):
        read_spikes(path, time_unit="s")


def test_compressed_matlab_counts_by_its_unpacked_size(tmp_path, monkeypatch):
    savemat(tmp_path / "a.mat", {"s": {"x": np.zeros(100_000)}}, do_compression=True)
    monkeypatch.setitem(limits.LIMITS, "bytes of data", 100_000)
    with pytest.raises(InputError, match="the limit is 100,000"):
        read_spikes(tmp_path / "a.mat")


def test_nothing_is_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", cell(A, B))
    np.savez(tmp_path / "a.npz", trains=cell(A, B), stimuli=A)
    for name in ("a.npy", "a.npz"):
        with pytest.raises(InputError, match="pickled"):
            read_spikes(tmp_path / name, time_unit="s")


def test_a_declared_shape_takes_no_memory(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
        )
    with pytest.raises(InputError, match="cut short"):
        read_spikes(tmp_path / "a.npy")


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_follows_the_rules_of_text(tmp_path, trains):
    rows = [
        ["Mouse 3"],
        [],
        [None, "Unit", "Time (s)"],
        *([None, *row] for row in zip(IDS, TIMES, strict=True)),
    ]
    assert trains(read_spikes(workbook(tmp_path / "a.xlsx", notes=[["By Ann"]], data=rows))) == BOTH
    with pytest.raises(InputError, match="Line 10, column 3: '#DIV/0!'"):
        read_spikes(workbook(tmp_path / "a.xlsx", data=[[], *rows, [None, 1, "#DIV/0!"]]))


def test_an_old_workbook_is_read_too(trains):
    """The file has a title, an empty row, a header, and IDS beside TIMES."""
    assert trains(read_spikes(Path(__file__).with_name("spikes.xls"))) == BOTH


def test_numbered_structs_are_units_unless_they_are_trials(tmp_path, trains):
    savemat(tmp_path / "a.mat", {"Ch1": {"times": A, "title": "x"}, "Ch2": {"times": B, "title": "y"}})
    assert trains(read_spikes(tmp_path / "a.mat", time_unit="s")) == {"Ch1": A, "Ch2": B}
    savemat(tmp_path / "a.mat", {"trial1": {"times": A}, "trial2": {"times": B}})
    with pytest.raises(Question, match="Several variables"):
        read_spikes(tmp_path / "a.mat", time_unit="s")


def test_the_user_picks_a_sheet_or_a_unit_per_sheet(tmp_path, trains):
    path = workbook(tmp_path / "a.xlsx", a=[[time] for time in A], b=[[time] for time in B])
    with pytest.raises(Question, match="Several sheets"):
        read_spikes(path, time_unit="s")
    assert trains(read_spikes(path, time_unit="s", variable="*")) == {"a": A, "b": B}


def test_a_far_cell_reserves_no_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="workbook cells"):
        read_spikes(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("a.mat", "MATLAB variables cannot be read"),
        ("a.npz", "table of contents"),
        ("a.npy", "array a is shorter"),
        ("a.xlsx", "table of contents"),
        ("a.nwb", r"ends after [\d,]+ of [\d,]+ bytes"),
    ],
)
def test_a_file_cut_short_gets_one_message(name, place, tmp_path):
    savemat(tmp_path / "a.mat", {"x": np.arange(100.0)})
    np.savez(tmp_path / "a.npz", x=np.arange(100.0))
    np.save(tmp_path / "a.npy", np.arange(100.0))
    workbook(tmp_path / "a.xlsx", a=[A])
    with h5py.File(tmp_path / "a.nwb", "w") as file:
        file["units/spike_times"] = A
    path = tmp_path / name
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match=rf"^{name}: .*cut short: .*{place}") as raised:
        read_spikes(path, time_unit="s")
    assert str(tmp_path) not in str(raised.value)


def test_a_channel_beside_the_unit_is_asked_about_only_if_it_matters(tmp_path, trains):
    savemat(path := tmp_path / "a.mat", {"times": TIMES, "unit": IDS, "channel": IDS + 6})
    assert trains(read_spikes(path, time_unit="s")) == BOTH
    savemat(path, {"times": TIMES, "unit": np.ones(5), "channel": IDS + 6})
    with pytest.raises(Question, match="more than one channel") as asked:
        read_spikes(path, time_unit="s")
    answers = [trains(read_spikes(path, time_unit="s", unit_column=c.value)) for c in asked.value.choices]
    assert answers == [{"7_1": A, "8_1": B}, {"1": TIMES.tolist()}, {"7": A, "8": B}]


@pytest.mark.parametrize(
    "variables",
    [
        lambda trial: {"times": TIMES, "unit": IDS, "trial": trial},
        lambda trial: {"spike": {"time": cell(A, B), "trial": cell(trial[::2], trial[1::2])}},
    ],
    ids=["vectors", "FieldTrip"],
)
def test_trials_are_pooled_only_on_one_clock(variables, tmp_path, trains):
    savemat(path := tmp_path / "a.mat", variables([1, 1, 2, np.nan, 2]))
    assert trains(read_spikes(path, time_unit="s")) == BOTH
    savemat(path, variables([1, 2, 2, 1, 2]))
    with pytest.raises(InputError, match="variable trial overlap in time"):
        read_spikes(path, time_unit="s")


def test_curated_clusters_come_before_templates(tmp_path, trains):
    savemat(tmp_path / "a.mat", {"sp": {"st": TIMES, "spikeTemplates": [4, 4, 4, 5, 5], "clu": IDS}})
    assert trains(read_spikes(tmp_path / "a.mat", time_unit="s")) == BOTH
