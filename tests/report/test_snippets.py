from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import sbi_dash as sd
from sbi_dash.report.analysis import Analysis, Origin
from sbi_dash.report.snippets import inference_code, simulation_code

TEXTS = st.text("\"'\\\n\r\0{}() ,é\u202ea", min_size=1, max_size=50)
STRETCHES = st.tuples(st.floats(-1, 9), st.floats(0.01, 2)).map(lambda pair: (pair[0], sum(pair)))


def run_code(code):
    exec(code, names := {})
    return names


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    names=st.lists(TEXTS, min_size=2, max_size=6, unique=True),
    file=TEXTS,
    stated=st.sampled_from([(-np.inf, np.inf), [(0, 4), (5, 10)]]),
    start=st.none() | st.floats(0, 3),
    stop=st.none() | st.floats(7, 12),
    holes=st.lists(STRETCHES, max_size=4),
)
@example(['"); 1 / 0  # ', "b"], "'); 1 / 0  # ", (-np.inf, np.inf), None, None, [])
def test_any_names_and_edits_come_back(names, file, stated, start, stop, holes):
    as_read = sd.Recording.from_times(dict.fromkeys(names, np.arange(0, 10, 0.02)), epochs=stated)
    edited = as_read.select(names[:-1]).between(start, stop).excluding(holes)
    assume(edited.steps > 100)
    origin = Origin("", as_read, {file: Path()}, {"variable": file})
    with patch.object(sd, "read_spikes", return_value=as_read) as read:
        again = run_code(inference_code(Analysis(sd.infer(edited), edited, origin)))["recording"]
    read.assert_called_once_with(file, variable=file)
    assert again.names == edited.names
    assert again.stated_epochs.tolist() == edited.stated_epochs.tolist()


@pytest.mark.parametrize("bin_width", [None, 0.002])
def test_an_example_comes_back(bin_width, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recording = sd.EXAMPLES["Fits"].recording().with_bin_width(bin_width or 0.001)
    fit = sd.infer(recording, level=0.8, method="rate-gaussian")
    origin = Origin("", recording, options={"bin_width": bin_width} if bin_width else {}, example="Fits")
    again = run_code(inference_code(Analysis(fit, recording, origin)))["fit"]
    assert (again.curve.interval, again.to_dict()) == (fit.curve.interval, fit.to_dict())


def test_a_variant_comes_back():
    model = sd.Model(n=60, p=0.2, w=0.1, phi="sigmoid", decay=0.9, reciprocal=False)
    run = sd.simulate(model, steps=2000, seed=7, record=0)
    again = run_code(simulation_code(run))["run"]
    assert run.counts.any()
    assert np.array_equal(again.raster(), run.raster())
