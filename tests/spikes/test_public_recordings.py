"""Public data sets from other labs, where a copy lies beside the project."""

import argparse
import json
from pathlib import Path

import numpy as np
import pytest

from sbi_dash.cli.inspect import add_inspect
from sbi_dash.spikes.gaps import common_gaps
from sbi_dash.spikes.readers import Question, read_spikes

FOLDER = Path(__file__).parents[3] / "shared" / "recordings"
if not FOLDER.is_dir():
    pytest.skip("../shared/recordings is absent", allow_module_level=True)
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("given", ["folder", "files"])
@pytest.mark.parametrize("name", EXPECTED)
def test_inspect_finds_the_known_contents(name, given, capsys):
    expected = EXPECTED[name]
    paths = [FOLDER / name] if given == "folder" else (FOLDER / name).iterdir()
    parser = argparse.ArgumentParser()
    add_inspect(parser.add_subparsers())
    args = parser.parse_args(["inspect", *map(str, paths), *expected["options"], "--json"])
    args.run(args)
    units = [unit for unit in json.loads(capsys.readouterr().out)["units"] if unit["spikes"]]
    assert len(units) == expected["units_with_spikes"]
    assert sum(unit["spikes"] for unit in units) == expected["spikes"]
    assert min(unit["first_s"] for unit in units) == pytest.approx(expected["first_s"], abs=1e-6)
    assert max(unit["last_s"] for unit in units) == pytest.approx(expected["last_s"], abs=1e-6)
    span = expected["last_s"] - expected["first_s"]
    rate = np.median([unit["spikes"] for unit in units]) / span
    assert rate == pytest.approx(expected["median_rate_hz"], abs=1e-3)


@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name]["options"]])
def test_what_a_file_does_not_state_is_asked(name):
    with pytest.raises(Question, match=EXPECTED[name]["options"][0]):
        read_spikes(FOLDER / name)


def test_the_pauses_between_locust_trials_are_found():
    recording = read_spikes(FOLDER / "locust-column-files", time_unit="samples", sampling_rate=15000)
    gaps = common_gaps(recording)
    assert [int(((gaps[:, 0] < t) & (t < gaps[:, 1])).sum()) for t in np.arange(29.5, 720, 30)] == [1] * 24
    assert len(gaps) == 24
    assert recording.excluding(gaps).statistics.counts.sum() == recording.statistics.counts.sum()
