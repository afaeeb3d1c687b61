import hashlib
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.cli import main
from sbi_dash.report.analysis import Analysis
from sbi_dash.report.attempts import Attempt
from sbi_dash.report.inference import inference_report

EXAMPLES = Path(__file__).parents[2] / "assets" / "examples"
SECTIONS = ("Result", "Settings tried", "Exclusions and notes", "Units", "Methods", "SHA-256", "2604.18599")
AN_ESTIMATE = re.compile(r"p̂|\bp = \d|Log-likelihood|Connection probability|n·p·w")


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def report(parse, tmp_path):
    def write(fit, **options):
        sd.write_report(fit, tmp_path / "report.html", **options)
        return parse((tmp_path / "report.html").read_bytes())

    return write


@pytest.fixture(scope="module")
def fitting():
    return sd.read_spikes(EXAMPLES / "fits.csv")


def test_the_command_reports_every_edit_and_checksums_that_can_be_verified(parse, fitting, tmp_path, capsys):
    source, out, left, *kept = EXAMPLES / "fits.csv", tmp_path / "out.html", *fitting.names
    reading = [str(source), "--start", "1", "--exclude", "5", "6.5", "--units", *kept]
    assert main(["infer", *reading, "--level", "0.9", "--json", "--report", str(out)]) == 0
    result, page = json.loads(capsys.readouterr().out), parse(out.read_bytes())
    assert result["verdict"] == "fits"
    main(["inspect", *reading, "--out", str(tmp_path / "cleaned.csv")])
    for text in (
        *(*SECTIONS, result["headline"], *result["notes"], *result["remarks"]),
        *(f"1 unit not selected: {left}.", "Time excluded: 0 to 1 s; 5 to 6.5 s."),
        *("19 units over 17.5 s were put into 17,500 bins of 1 ms", "the first 1,750 bins"),
        *(sha256(source), sha256(tmp_path / "cleaned.csv")),
    ):
        assert text in page.text
    spikes = np.loadtxt(source, delimiter=",", skiprows=1, usecols=(0, 1))
    times = spikes[spikes[:, 0] == int(left), 1]
    counted = ((times >= 1) & ((times < 5) | (times >= 6.5))).sum()
    row = next(row for row in page.rows if row[0] == left)
    assert row[2:5] + row[-1:] == [f"{len(times):,}", f"{counted:,}", f"{counted / 17.5:.2f}", "no"]
    exec(page.code, names := {})
    assert [names["fit"].p, *names["fit"].interval] == [result["p"], *result["interval"]]


@pytest.mark.parametrize("options", [{"w": None}, {"method": "shape-histogram"}])
def test_a_fit_of_any_method_is_reported(report, fitting, options):
    fit = sd.infer(fitting, **options)
    page = report(fit)
    assert fit.verdict == "fits"
    assert fit.headline in page.text
    assert ("estimated together" in page.text) == ("w" in options)
    assert AN_ESTIMATE.search(page.text)
    assert AN_ESTIMATE.search(json.dumps(page.figures))


@pytest.mark.parametrize(
    ("verdict", "make"),
    [
        ("rejected", lambda: sd.EXAMPLES["Bursty"].recording()),
        ("out-of-range", lambda: sd.Recording.from_times({"a": [1, 2, 9], "</script><b>": [3], "c": []})),
        ("out-of-range", lambda: sd.Recording.from_times({"silent": []}, start=0, stop=10)),
        ("too-little-data", lambda: sd.EXAMPLES["Fits"].recording().between(3, 3.2)),
    ],
)
def test_without_a_fit_the_report_is_as_complete_and_gives_no_p(report, verdict, make):
    recording = make()
    fit = sd.infer(recording)
    page = report(fit)
    assert fit.verdict == verdict
    for text in (*SECTIONS, fit.headline, *map(str, fit.findings), *fit.advice):
        assert text in page.text
    assert set(recording.names) <= {row[0] for row in page.rows}
    assert len(page.figures) == 7
    assert "b" not in page.tags
    assert not AN_ESTIMATE.search(page.text + json.dumps(page.figures, ensure_ascii=False))


def test_other_settings_are_listed_with_verdicts_but_no_estimates(parse, fitting):
    recordings = [fitting, fitting.select(fitting.names[1:]).between(2), fitting.with_bin_width(0.004)]
    tries = [Analysis(sd.infer(recording), recording) for recording in recordings]
    page = parse(inference_report(tries[-1], [Attempt.of(tried) for tried in tries], code=False))
    first, second, last = (row for row in page.rows if "n = 1,000 and w = 0.01" in row)
    assert (first[1], first[-1]) == ("All 20", "fits")
    assert second[1:3] == [f"19 of 20: without {fitting.names[0]}", "2 to 20 s"]
    assert (last[3], last[-1]) == ("4 ms", "rejected")
    assert "We also tried 2 other settings" in page.text
    assert not AN_ESTIMATE.search(page.text)


def test_a_sample_needs_its_run_and_its_checksum_follows_the_recipe(report, tmp_path, monkeypatch):
    run, neurons = sd.simulate(sd.Model(p=0.02), steps=5000, seed=3), list(range(0, 1000, 25))
    fit = sd.infer(run.sample()[neurons])
    with pytest.raises(sd.InputError, match="run=run"):
        report(fit)
    page = report(fit, run=run)
    monkeypatch.chdir(tmp_path)
    exec(re.search(r'sd\.write_spikes\(.*?"\)', page.text)[0], {"sd": sd, "run": run, "neurons": neurons})
    assert sha256(tmp_path / "spikes.csv") in page.text
    assert "True p 0.02 " in page.text


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("data/spikes.html", "data/spikes.html"),
        ("data/spikes.html", "link.html"),
        ("data", "data/spikes.html"),
        ("data", "data/new.html"),
        ("missing.csv", "spikes.csv"),
        ("missing.csv", "nowhere/out.html"),
    ],
)
def test_a_bad_report_path_is_refused_before_reading(source, target, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    spikes = shutil.copy(EXAMPLES / "fits.csv", Path("data/spikes.html"))
    Path("link.html").symlink_to(spikes)
    assert main(["infer", source, "--report", target]) == 1
    out, error = capsys.readouterr()
    assert not out
    assert error.startswith(f"sbi-dash: --report {target} ")
    assert sha256(spikes) == sha256(EXAMPLES / "fits.csv")
