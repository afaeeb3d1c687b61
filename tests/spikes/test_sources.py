"""Several files, archives, limits and time units."""

import gzip
import pickle
import zipfile

import pytest

from sbi_dash import InputError
from sbi_dash.spikes import limits
from sbi_dash.spikes.readers import Question, load_spikes, read_spikes

LIST = "unit,time_s\na,0.5\nb,0.75\nc,1\n"


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def test_a_file_per_unit_in_a_folder_or_a_zip(tmp_path, write, trains):
    members = {
        "d/u10.txt": "1\n2\n",
        "d/u2.txt": "3\n",
        "d/u3.txt": "",
        "d/README.txt": "Day 1",
        "d/.DS_Store": "\0",
    }
    for name, content in members.items():
        write(content, name)
    for source in (tmp_path / "d", archive(tmp_path / "d.zip", members)):
        recording = read_spikes(source, time_unit="s")
        assert list(trains(recording).items()) == [("u2", [3]), ("u3", []), ("u10", [1, 2])]
        assert any("README.txt" in note for note in recording.notes)


def test_gzip_is_known_by_content(write):
    packed = gzip.compress(LIST.encode())
    assert read_spikes(write(packed, "odd")).names == ("a", "b", "c")
    with pytest.raises(InputError, match=r"^a\.csv\.gz: .*cut short"):
        read_spikes(write(packed[:-12], "a.csv.gz"))


def test_equal_names_in_two_files_stay_two_units(write):
    text = "unit,time_s\n1,0.5\n"
    assert read_spikes([write(text, "x.csv"), write(text, "y.csv")]).names == ("x/1", "y/1")
    assert len(read_spikes([write(text, "x/a.csv"), write(text, "y/a.csv")]).names) == 2


def test_an_answer_does_not_overrule_the_files_that_state_their_unit(write, trains):
    files = [write("time_ms\n500\n", "a.txt"), write("2\n", "b.txt")]
    assert trains(read_spikes(files, time_unit="s")) == {"a": [0.5], "b": [2]}


def test_a_zip_writes_nothing_outside_its_scratch_folder(tmp_path):
    target = tmp_path / "escaped.csv"
    for name in (str(target), "../" * 12 + str(target)):
        assert read_spikes(archive(tmp_path / "a.zip", {name: LIST})).names == ("a", "b", "c")
        assert not target.exists()


@pytest.mark.parametrize("kind", ["plain", "zip", "gzip"])
@pytest.mark.parametrize(("what", "limit"), [("spikes", 999), ("units", 2), ("bytes of data", 2000)])
def test_limits_hold_after_unpacking(what, limit, kind, tmp_path, write, monkeypatch):
    text = LIST + "a,2\n" * 1000
    sources = {
        "plain": write(text),
        "zip": archive(tmp_path / "a.zip", {"a.csv": text}),
        "gzip": write(gzip.compress(text.encode()), "a.gz"),
    }
    monkeypatch.setitem(limits.LIMITS, what, limit)
    with pytest.raises(InputError, match=f"{what}; the limit is {limit:,}"):
        read_spikes(sources[kind])


def test_years_of_data_are_a_question_about_the_unit(read):
    with pytest.raises(Question, match=r"years.*--time-unit"):
        read("unit,time\na,0\na,900000000\n", time_unit="s")


def test_a_question_needs_no_second_parsing_and_can_cross_processes(write):
    path = write("unit,time\na,0\na,300\n")
    loaded = load_spikes(path)
    path.unlink()
    with pytest.raises(Question) as asked:
        loaded.recording(time_unit="samples")
    assert str(pickle.loads(pickle.dumps(asked.value))) == str(asked.value)
    assert loaded.recording(time_unit="samples", sampling_rate=100).units[0].times.tolist() == [0, 3]


@pytest.mark.parametrize(
    "options",
    [
        {"time_unit": "h"},
        {"sampling_rate": 0},
        {"bin_width": -1},
        {"layout": "x"},
        {"well": "A1"},
        {"decimal": ";"},
    ],
)
def test_a_bad_option_is_an_input_error(options, read):
    with pytest.raises(InputError):
        read(LIST, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"^gone\.csv: No such file"):
        read_spikes(tmp_path / "gone.csv")
