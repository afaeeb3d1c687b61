"""Kilosort, Neuroscope, NWB and .nex."""

import struct

import h5py
import numpy as np
import pytest

from sbi_dash import InputError
from sbi_dash.spikes.correlograms import intervals
from sbi_dash.spikes.readers import Question, read_spikes
from sbi_dash.spikes.summary import unit_table


def kilosort(folder, times, clusters):
    np.save(folder / "spike_times.npy", np.array(times, np.uint64).reshape(-1, 1))
    np.save(folder / "spike_clusters.npy", np.array(clusters, np.int32))
    return folder


def nwb(path, trains, observed=None):
    with h5py.File(path, "w") as file:
        file["units/id"] = np.arange(len(trains))
        for name, values in {"spike_times": trains, "obs_intervals": observed}.items():
            if values:
                file[f"units/{name}"] = np.concatenate(values).astype(float)
                file[f"units/{name}_index"] = np.cumsum([len(own) for own in values]).astype(np.uint8)
    return path


def test_kilosort_asks_for_a_missing_sampling_rate(tmp_path):
    kilosort(tmp_path, [30, 60, 120], [4, 4, 4])
    with pytest.raises(Question, match="--sampling-rate"):
        read_spikes(tmp_path)
    assert intervals(read_spikes(tmp_path, sampling_rate=30_000), "4") == pytest.approx([0.001, 0.002])


def test_params_are_read_and_not_run(tmp_path, write, trains):
    write("raise SystemExit\ndat_path = 'C:\\Users\\x.bin'\nsample_rate = 3e4  # Hz\n", "params.py")
    write(b"\0\1", "recording.bin")
    kilosort(tmp_path, [30, 60], [1, 2])
    for source in (tmp_path, tmp_path / "spike_times.npy", list(tmp_path.iterdir())):
        assert trains(read_spikes(source)) == {"1": [0.001], "2": [0.002]}


def test_unlabelled_clusters_stay_selected(tmp_path, write):
    kilosort(tmp_path, range(62), range(62))
    write("cluster_id\tKSLabel\n3\tmua\n", "cluster_KSLabel.tsv")
    write("cluster_id\tgroup\n5\tgood\n", "cluster_group.tsv")
    assert len(read_spikes(tmp_path, sampling_rate=1000).selected) == 62
    write("cluster_id\tgroup\n5\tgood\n6\tnoise\n", "cluster_group.tsv")
    units = read_spikes(tmp_path, sampling_rate=1000).units
    assert [(unit.name, unit.label) for unit in units if not unit.selected] == [("6", "noise")]


def test_kilosort_files_must_match(tmp_path):
    with pytest.raises(InputError, match="3 spike times but 2 unit ids"):
        read_spikes(kilosort(tmp_path, [1, 2, 3], [1, 1]))
    (tmp_path / "spike_clusters.npy").unlink()
    with pytest.raises(InputError, match=r"spike_clusters\.npy.* is missing"):
        read_spikes(tmp_path)


def test_neuroscope(tmp_path, write):
    write("100\n200\n20000\n40000\n", "rat.res.1")
    with pytest.raises(InputError, match=r"\.clu file is missing"):
        read_spikes(tmp_path)
    write("3\n0\n1\n2\n2\n", "rat.clu.1")
    write("<p><acquisitionSystem><samplingRate>20000</samplingRate></acquisitionSystem></p>", "rat.xml")
    recording = read_spikes(tmp_path)
    assert [unit.selected for unit in recording.units] == [False, False, True]
    assert recording.selected[0].times.tolist() == [1, 2]


def test_nwb_observation_intervals(tmp_path):
    recording = read_spikes(nwb(tmp_path / "a.nwb", [[0.2, 0.6, 10.2, 10.6], []], [[[0, 1], [10, 11]]] * 2))
    assert [row.rate_hz for row in unit_table(recording)] == pytest.approx([2, 0])
    assert intervals(recording, "0") == pytest.approx([0.4, 0.4])


def test_nwb_units_observed_at_different_times(tmp_path):
    overlapping = read_spikes(nwb(tmp_path / "a.nwb", [[1], [2]], [[[0, 5]], [[1, 9]]]))
    assert overlapping.epochs.tolist() == [[1, 5]]
    apart = read_spikes(nwb(tmp_path / "a.nwb", [[1], [7], [8]], [[[0, 5]], [[6, 9]], [[6, 9]]]))
    assert (apart.epochs.tolist(), apart.names) == ([[6, 9]], ("1", "2"))


def test_nwb_labels_and_invalid_times(tmp_path):
    path = nwb(tmp_path / "a.nwb", [[1], [8]], [[[0, 9]]] * 2)
    with h5py.File(path, "a") as file:
        file["units/quality"] = ["good", "noise"]
        file["intervals/invalid_times/start_time"], file["intervals/invalid_times/stop_time"] = [2.0], [3.0]
    recording = read_spikes(path)
    assert (recording.names, recording.epochs.tolist()) == (("0",), [[0, 2], [3, 9]])


def test_nwb_times_that_look_like_samples(tmp_path, trains):
    path = nwb(tmp_path / "a.nwb", [[30_000, 60_000, 27_000_000]])
    assert any("look like samples" in note for note in read_spikes(path).notes)
    assert trains(read_spikes(path, time_unit="samples", sampling_rate=30_000)) == {"0": [1, 2, 900]}


@pytest.mark.parametrize("kind", ["link", "storage", "virtual", "huge"])
def test_nwb_data_must_be_in_the_file_and_within_limits(kind, tmp_path):
    other, path = nwb(tmp_path / "other.nwb", [[1.0]]), nwb(tmp_path / "a.nwb", [[2.0]])
    with h5py.File(path, "a") as file:
        units = file["units"]
        del units["spike_times"]
        if kind == "link":
            units["spike_times"] = h5py.ExternalLink(other, "units/spike_times")
        elif kind == "storage":
            units.create_dataset("spike_times", (1,), float, external=[(other, 0, 8)])
        elif kind == "virtual":
            layout = h5py.VirtualLayout((1,), float)
            layout[:] = h5py.VirtualSource(other, "units/spike_times", (1,))
            units.create_virtual_dataset("spike_times", layout)
        else:
            units.create_dataset("spike_times", (10**12,), float, chunks=(1000,))
    with pytest.raises(InputError, match="the limit is" if kind == "huge" else "Links are not followed"):
        read_spikes(path)


def test_nex_neurons_without_their_waveforms(write, trains):
    start = 544 + 2 * 208
    content = struct.pack("<4si256sdiii", b"NEX1", 104, b"", 1000.0, 0, 2000, 2).ljust(544, b"\0")
    for kind, name in [(0, b"sig1"), (3, b"sig1_wf")]:
        content += struct.pack("<ii64sii", kind, 100, name, start, 2).ljust(208, b"\0")
    content += struct.pack("<2i", 500, 2000)
    recording = read_spikes(write(content, "a.nex"))
    assert trains(recording) == {"sig1": [0.5, 2]}
    assert recording.statistics.counts.tolist() == [2]
    with pytest.raises(InputError, match="cut short"):
        read_spikes(write(content[:-4], "a.nex"))
