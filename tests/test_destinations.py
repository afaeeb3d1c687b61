"""No command writes over its input, or over a file that it did not write."""

from pathlib import Path

import pytest

import sbi_dash as sd
from sbi_dash.cli import main

OWN_DATA = "unit,time_s\na,0.5\na,1.5\n"
PLATE = "Time (s),Electrode,Amplitude(mV)\n0.5,A1_11,0.02\n0.7,B2_11,0.02\n0.9,A1_12,0.02\n"
STUDY = "study sensitivity --steps 1000 --points 3 --graphs 3 --workers 1 --out ."
TABLE = "table build --n 60 --w 0.1 --graphs 2 --steps 1000 --out"
WRITERS = [
    ("inspect data/a.csv --out out.csv", "out.csv"),
    ("simulate --steps 100 --out out.csv", "out.csv"),
    ("infer data/a.csv --report out.html", "out.html"),
    (f"{TABLE} out.npz", "out.npz"),
    *((STUDY, name) for name in ("sensitivity.csv", "sensitivity.json", "report.html")),
]


@pytest.fixture(autouse=True)
def _data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    sd.write_spikes(sd.Recording.from_times({"a": [0.5, 1.5]}), "data/a.csv")


@pytest.fixture
def refusal(capsys):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def run(line):
        before = files()
        code, out, err = main(line.split()), *capsys.readouterr()
        assert (code, out, err.count("\n"), files()) == (1, "", 1, before)
        return err

    return run


@pytest.mark.parametrize(
    "line",
    [
        "inspect data/a.csv --out data/a.csv",
        "inspect data/a.csv --out link.csv",
        "inspect data --out data/a.csv",
        "inspect data --out data/new.csv",
    ],
)
def test_an_input_is_never_written_over(line, refusal):
    Path("link.csv").symlink_to("data/a.csv")
    assert "is among the input files" in refusal(line)


@pytest.mark.parametrize(("line", "name"), WRITERS)
def test_a_file_from_elsewhere_is_named_and_kept(line, name, refusal):
    Path(name).write_text(OWN_DATA)
    assert f"{name} exists, and is not" in refusal(line)


@pytest.mark.parametrize(("line", "name"), WRITERS[:-2])
def test_an_empty_file_and_earlier_output_are_replaced(line, name):
    Path(name).touch()
    assert main(line.split()) == 0
    with Path(name).open("ab") as earlier:
        earlier.write(b"stale")
    assert main(line.split()) == 0
    assert not Path(name).read_bytes().endswith(b"stale")


def test_a_study_needs_a_folder(refusal):
    assert "must name a folder" in refusal("study all --out data/a.csv")


def test_a_plate_is_exported_only_once_a_well_is_chosen(refusal):
    Path("plate.csv").write_text(PLATE)
    assert "--well" in refusal("inspect plate.csv --out out.csv")
    assert main(["inspect", "plate.csv", "--well", "A1", "--out", "out.csv"]) == 0
    assert sd.read_spikes("out.csv").names == ("A1_11", "A1_12")
