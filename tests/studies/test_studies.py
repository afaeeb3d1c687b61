import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sbi_dash as sd
from sbi_dash.cli import main
from sbi_dash.inference.tables.catalogue import SHIPPED
from sbi_dash.inference.tables.store import get_table
from sbi_dash.report.snippets import study_code
from sbi_dash.studies import run
from sbi_dash.studies.monte_carlo import margins
from sbi_dash.studies.names import NAMES
from sbi_dash.studies.queries import pick
from sbi_dash.studies.result import StudyResult, shipped_result
from sbi_dash.studies.settings import Settings

SMALL = {"steps": 5000, "points": 3, "graphs": 3}


@pytest.fixture(scope="module")
def everything():
    return sd.run_studies(**SMALL)


@pytest.fixture
def simulated(monkeypatch):
    tasks, real = [], run.run_trial
    monkeypatch.setattr(
        run, "run_trial", lambda bench, task, p: (tasks.append(task), real(bench, task, p))[1]
    )
    return tasks


def test_a_study_gives_the_same_alone_and_in_one_process(everything, simulated):
    alone = sd.run_studies("independence", "gaussianity", **SMALL, workers=1)
    for name, result in alone.items():
        pd.testing.assert_frame_equal(result.table, everything[name].table, check_exact=True)
    assert len(simulated) == 9  # The two share their networks.
    other = sd.run_studies("gaussianity", **SMALL, workers=1, seed=2)["gaussianity"]
    assert not other.table.equals(alone["gaussianity"].table)


def test_an_interrupted_study_resumes_with_the_same_result(everything, simulated):
    def interrupt(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sd.run_studies("intervals", **SMALL, workers=1, progress=interrupt)
    simulated.clear()
    resumed = sd.run_studies("intervals", **SMALL, workers=1)["intervals"]
    assert len(simulated) <= 5
    pd.testing.assert_frame_equal(resumed.table, everything["intervals"].table, check_exact=True)


def test_every_study_has_claims_charts_and_finite_errors(everything):
    assert tuple(everything) == NAMES
    for result in everything.values():
        assert result.claims
        assert all(len(chart.rows) for chart in result.charts)
        estimates = result.table[result.table.groups.notna() & ~result.table.series.eq("connections missed")]
        assert np.isfinite(estimates[["value", "error"]]).all(axis=None)


def test_wrong_models_are_biased_as_theory_says(everything):
    bias = pick(everything["wrong-models"].table, "bias of default").groupby("series").value.mean()
    assert bias["right model"] == pytest.approx(0, abs=0.015)
    assert bias["no reciprocal connections"] == pytest.approx(0, abs=0.015)
    assert bias["n halved"] == pytest.approx(-0.5, abs=0.02)  # Only n·p·w shows in the rates.
    assert bias["w doubled"] == pytest.approx(1, abs=0.2)


def test_the_shipped_results_are_full_size_and_agree_with_the_papers_table():
    for name in NAMES:
        assert shipped_result(name).settings.to_json() == Settings().to_json()
    rows, table = pick(shipped_result("sensitivity").table, "mean", series="rate"), get_table(SHIPPED[0])
    assert not np.isin(rows.p, table.p).any()
    expected = np.interp(rows.p, table.p, table.figures["rate_mean"][:, -1])
    assert (abs(rows.value - expected) < 3 * margins(rows)).all()
    assert not (abs(rows.value - 1.02 * expected) < 3 * margins(rows)).any()


def test_the_error_of_perfect_reconstruction_is_the_binomials():
    rows = pick(
        shipped_result("reconstruction").table, "mean absolute error", series="perfect reconstruction"
    )
    expected = [stats.binom(90, p).expect(lambda k, p=p: abs(k / 90 - p)) for p in rows.p]
    assert rows.value.tolist() == pytest.approx(expected, rel=1e-4)


def test_the_shown_code_reproduces_a_study(everything, capsys):
    exec(study_code(everything["sensitivity"]).replace("model=model", "model=model, workers=1"), {})
    assert capsys.readouterr().out.strip() == str(everything["sensitivity"])


def test_the_command_writes_numbers_and_a_report(everything, tmp_path, capsys):
    options = [f"--{name}={value}" for name, value in SMALL.items()]
    assert main(["study", "sensitivity", "--out", str(tmp_path / "new"), "--workers=1", *options]) == 0
    written = StudyResult.load(tmp_path / "new", "sensitivity")
    assert written.table.value.tolist() == pytest.approx(
        everything["sensitivity"].table.value.tolist(), rel=1e-5
    )
    assert json.loads((tmp_path / "new" / "sensitivity.json").read_text())["settings"]["steps"] == 5000
    claim = written.claims[0].claim
    assert claim in capsys.readouterr().out
    assert claim in (tmp_path / "new" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--graphs=1", "graphs must be a whole number from 3"),
        ("--n=10", "at least n = 50"),
        ("--steps=1e7 --s=20", "s × T up to"),
        ("--n=200 --w=0.05 --v0=0", "networks die out"),
        ("--workers=0", "at least 1 worker"),
        ("--no-reciprocal", "Keep the reciprocal"),
    ],
)
def test_bad_settings_get_a_message(option, cause, tmp_path, capsys):
    assert main(["study", "all", "--out", str(tmp_path), *option.split()]) == 1
    assert cause in capsys.readouterr().err
