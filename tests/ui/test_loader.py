"""Uploads and edits without a browser: the test answers the server's requests as the page would."""

import errno
import io
import tempfile
import threading
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from sbi_dash.spikes.limits import LIMITS
from sbi_dash.ui.data.edits import Editor
from sbi_dash.ui.downloads import Downloads, File
from sbi_dash.ui.loading import upload
from sbi_dash.ui.loading.examples import open_example
from sbi_dash.ui.loading.loader import loader_of
from sbi_dash.ui.visitor import Visitor

CSV = b"unit,time_s\na,0.1\na,0.2\nb,0.3\nb,0.9\n"
FULL = OSError(errno.ENOSPC, "No space left on device")


def npy(values):
    file = io.BytesIO()
    np.save(file, np.array(values))
    return file.getvalue()


TIMES, CLUSTERS = npy([30, 60, 120]), npy([4, 4, 7])


@pytest.fixture
def visitor(loop, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(upload, "CHUNK_BYTES", 16)
    visitor = Visitor(loop.put)
    yield visitor
    visitor.close()


@pytest.fixture
def loader(visitor):
    return loader_of(visitor)


@pytest.fixture
def settle(loop, loader):
    return lambda: loop.run_until(lambda: loader.status.get("kind") != "busy")


@pytest.fixture
def drop(loop, loader, settle):
    def drop_files(files):
        loader.offer("drop", [[name, len(content)] for name, content in files.items()])
        while request := loader.status.get("request"):
            if request["files"]:
                blob = b"".join(list(files.values())[index] for index in request["files"])
            loader.receive("drop", request["start"], blob[request["start"] : request["stop"]])
            loop.run_until(lambda sent=request: loader.status.get("request") != sent)
        settle()

    return drop_files


def stored(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_files_arrive_whole_across_chunks(drop, visitor):
    drop({"u2.txt": b"time_s\n0.125\n0.25\n0.5\n", "readme": b"", "u10.txt": b"time_s\n0.75\n1.5\n"})
    trains = {unit.name: unit.times.tolist() for unit in visitor.recording.units}
    assert trains == {"u2": [0.125, 0.25, 0.5], "u10": [0.75, 1.5]}


@pytest.mark.parametrize(
    "name", ["../../a.csv", "/a.csv", "..\\..\\a.csv", "C:a.csv", "x/../../a\0.csv", ".."]
)
def test_a_name_stays_inside_the_private_folder(name, visitor):
    arriving = upload.Upload([["ok.csv", 0], [name, 2]])
    assert all((arriving.root / path).resolve().is_relative_to(arriving.root) for path in arriving.paths)
    assert not any(set(str(path)) & set("\\:\0") for path in arriving.paths)
    assert arriving.root.stat().st_mode & 0o077 == 0
    arriving.delete()


def test_too_large_a_drop_is_refused_before_any_byte(loader, tmp_path):
    loader.offer("drop", [["big.csv", LIMITS["bytes of data"] + 1]])
    assert "the limit is 2 GB" in loader.status["text"]
    assert list(tmp_path.iterdir()) == []


def test_more_bytes_than_declared_are_refused(loader, settle, tmp_path):
    loader.offer("drop", [["a.csv", 4]])
    loader.receive("drop", 0, CSV)
    settle()
    assert "size changed" in loader.status["text"]
    assert list(tmp_path.iterdir()) == []


def test_cancelling_and_leaving_delete_the_files(drop, loader, loop, visitor, tmp_path):
    drop({"a.csv": CSV})
    loader.offer("second", [["b.csv", len(CSV)]])
    loader.receive("second", 0, CSV[:16])
    loop.run_until(lambda: loader.status["fraction"])
    assert stored(tmp_path) == ["a.csv", "b.csv"]
    loader.cancel()
    assert stored(tmp_path) == ["a.csv"]
    visitor.close()
    assert list(tmp_path.iterdir()) == []


def test_a_failed_file_leaves_the_earlier_data(drop, loader, visitor):
    drop({"a.csv": CSV})
    before = visitor.recording, visitor.loaded
    drop({"empty.csv": b""})
    assert loader.status["text"].startswith("empty.csv: No spike times")
    assert (visitor.recording, visitor.loaded) == before


@pytest.mark.parametrize(("owner", "name"), [(tempfile, "mkdtemp"), (Path, "open")])
def test_a_full_disk_refuses_an_upload_and_keeps_the_data(drop, loader, visitor, tmp_path, owner, name):
    drop({"first.csv": CSV})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, Mock(side_effect=FULL))
        drop({"second.csv": CSV})
    assert "No space left" in loader.status["text"]
    assert (visitor.recording_title, stored(tmp_path)) == ("first.csv", ["first.csv"])
    drop({"second.csv": CSV})
    assert visitor.recording_title == "second.csv"


def test_a_full_disk_stops_a_download_with_a_message(visitor, loop):
    downloads = Downloads(visitor, {"Save": ""}, lambda _: File("a", ".csv", Mock(side_effect=FULL)))
    downloads._handle_msg("Save")
    loop.run_until(lambda: not downloads.busy)
    assert "disk is full" in downloads.job.error


def test_a_sorters_raw_data_are_not_sent(drop, visitor, tmp_path):
    files = {"spike_times.npy": TIMES, "spike_clusters.npy": CLUSTERS, "params.py": b"sample_rate = 3e4"}
    drop({f"ks/{name}": content for name, content in (files | {"raw.bin": bytes(99)}).items()})
    assert stored(tmp_path) == sorted(files)
    assert (visitor.recording_title, visitor.recording.names) == ("ks", ("4", "7"))


def test_a_sorters_files_join_until_a_name_repeats(drop, loader, visitor):
    drop({"spike_times.npy": TIMES})
    drop({"spike_clusters.npy": CLUSTERS})
    assert loader.question.option == "sampling_rate"
    drop({"params.py": b"sample_rate = 3e4"})
    assert visitor.recording.units[0].times.tolist() == [0.001, 0.002]
    drop({"spike_times.npy": npy([1, 2, 3])})
    assert "spike_clusters.npy, which says whose spikes these are, is missing" in loader.status["text"]


def test_another_time_unit_keeps_the_selection_but_another_file_does_not(drop, loader, loop, settle, visitor):
    editor = Editor(visitor)
    drop({"a.csv": CSV})
    loaded = visitor.loaded
    editor.select(["a"], False)
    loader.revise("time_unit")
    loader.answer("ms")
    settle()
    loop.run_until(lambda: visitor.recording.names == ("b",))
    assert visitor.recording.selected[0].times == pytest.approx([0.0003, 0.0009])
    assert visitor.loaded == loaded
    drop({"a.csv": CSV})
    assert visitor.loaded != loaded
    assert editor.edits.names == {"a", "b"}


def test_another_column_needs_no_new_drop_even_after_a_failed_one(drop, loader, settle, visitor, tmp_path):
    drop({"a.csv": b"unit,x,y\na,1,0.5\na,2,0.7\n"})
    for answer in ("x", "ms"):
        loader.answer(answer)
        settle()
    assert visitor.recording.units[0].times.tolist() == [0.001, 0.002]
    drop({"empty.csv": b""})
    loader.revise("time_column")
    loader.answer("y")
    settle()
    assert loader.question.option == "time_unit"
    loader.answer("s")
    settle()
    assert visitor.recording.units[0].times.tolist() == [0.5, 0.7]
    drop({"b.csv": CSV})
    assert stored(tmp_path) == ["b.csv"]


def test_an_edit_that_leaves_no_time_is_taken_back(drop, loop, visitor):
    drop({"a.csv": CSV})
    editor, before = Editor(visitor), visitor.recording
    editor.exclude((0, 5))
    loop.run_until(lambda: editor.problem)
    assert (editor.edits.excluded, visitor.recording) == ((), before)


def test_the_bin_width_rescales_a_matrix(drop, loop, visitor):
    drop({"a.txt": b"0 0 0 1 0 0 0 0 1 0 0 0\n0 1 0 0 0 0 1 0 0 0 0 0\n"})
    Editor(visitor).set_bin_width(5)
    loop.run_until(lambda: visitor.recording.bin_width == 0.005)
    assert visitor.recording.units[0].times.tolist() == [0.015, 0.04]


def test_a_bad_piece_leaves_the_loaded_files_and_pieces_count_together(drop, loader, monkeypatch):
    drop({"spike_times.npy": TIMES, "spike_clusters.npy": CLUSTERS})
    drop({"params.py": b"sample_rate = 3e4"})
    draft = loader.dataset.draft
    assert draft.upload.size == len(TIMES) + len(CLUSTERS) + 17
    drop({"cluster_group.tsv": b"\0\1\2"})
    assert "still loaded" in loader.status["text"]
    assert [path.exists() for path in draft.files.values()] == [True] * 3
    monkeypatch.setitem(LIMITS, "bytes of data", draft.upload.size)
    drop({"cluster_KSLabel.tsv": b"cluster_id\tKSLabel\n"})
    assert "the limit is" in loader.status["text"]


def test_an_example_replaces_an_uploads_files_too(drop, loader, settle, tmp_path):
    drop({"a.csv": CSV})
    open_example(loader, "Fits")
    settle()
    assert (loader.dataset.title, stored(tmp_path)) == ("Example: fits", [])


def test_leaving_stops_the_writing_of_a_download(visitor):
    started, stopped = threading.Event(), threading.Event()

    def write_for_ever(file):
        try:
            while True:
                file.write(b"")
                started.set()
        finally:
            stopped.set()

    Downloads(visitor, {"Save": ""}, lambda _: File("a", ".csv", write_for_ever))._handle_msg("Save")
    assert started.wait(60)
    visitor.close()
    assert stopped.wait(60)
