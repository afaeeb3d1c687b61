import json
from pathlib import Path

import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.cli import main
from sbi_dash.inference.tables.table import Table

RECORDINGS = Path(__file__).parents[2] / "shared" / "recordings"
PUBLIC = json.loads((RECORDINGS / "expected.json").read_text()) if RECORDINGS.exists() else {}


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line, *more: (main([*line.split(), *map(str, more)]), *capsys.readouterr())


def test_simulate_then_infer_gives_what_python_gives(cli):
    assert cli("simulate --p 0.003 --steps 2e4 --seed 1 --record 60 --out spikes.csv")[0] == 0
    recording = sd.simulate(sd.Model(p=0.003), steps=20_000, seed=1, record=60).recording
    for options, fit in (
        ("", sd.infer(recording)),
        ("--w unknown --level 0.8", sd.infer(recording, w=None, level=0.8)),
    ):
        code, out, _ = cli(f"infer spikes.csv --json {options}")
        assert code == 0
        assert json.loads(json.dumps(fit.to_dict())).items() <= json.loads(out).items()
    assert cli("infer spikes.csv")[1].startswith("The model fits: p = 0.00")


def test_a_rejection_is_a_result(cli):
    cli("simulate --w 0.04 --p 0.01 --steps 1e5 --seed 1 --record 40 --out spikes.csv")
    code, out, _ = cli("infer spikes.csv --json")
    assert (code, *map(json.loads(out).get, ("verdict", "p", "interval"))) == (0, "rejected", None, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("infer missing.csv", "missing.csv"),
        ("simulate --p 2", "at most 1"),
        ("simulate --phi steep", "saturating"),
        ("simulate --out nowhere/spikes.csv", "--out"),
        ("table build --graphs 1", "graphs must be a whole number of at least 2"),
    ],
)
def test_unusable_input_gets_one_message(cli, line, cause):
    code, out, err = cli(line)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_table_build_and_list(cli):
    options = "--n 60 --w 0.1 --graphs 2 --steps 1000 --seed 7"
    cached = Path(cli(f"table build {options}")[1].strip())
    cli(f"table build {options} --workers 1 --out own.npz")
    np.testing.assert_equal(Table.load(cached).figures, Table.load(Path("own.npz")).figures)
    listing = cli("table list")[1]
    assert "paper table for n = 60, w = 0.1 (2 graphs × 1,000 steps, seed 7)" in listing
    assert "paper table for n = 1000, w = 0.01 (50 graphs × 1,000,000 steps" in listing


@pytest.mark.parametrize("name", PUBLIC)
def test_no_public_recording_gets_a_p_and_each_gets_a_reason(cli, name):
    wells = ["--well", "B2"] if name.startswith("axion") else []
    code, out, err = cli("infer --json", RECORDINGS / name, *PUBLIC[name]["options"], *wells)
    assert code == 0, err
    result = json.loads(out)
    assert (result["p"], result["interval"]) == (None, None)
    assert result["findings"] or (name, result["verdict"]) == (
        "nest3-dat",
        "too-little-data",
    )  # It lasts 1 s.
