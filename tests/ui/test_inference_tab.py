import re
from pathlib import Path

import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.inference.methods import METHODS

BRIAN2 = Path(__file__).parents[3] / "shared" / "peer" / "spikes_p0237.csv"


def expected(model=None, s=20, draw=0, **options):
    """The headline that the Python API gives for the neurons that the tab draws."""
    model = model or sd.Model()
    sample = sd.simulate(model, steps=100_000, seed=1, record=0).sample()
    drawn = np.sort(np.random.default_rng(draw).permutation(model.n)[:s])
    return sd.infer(sample[drawn], **{"n": model.n, "w": model.w} | options)


@pytest.fixture
def inference(dashboard):
    dashboard.press("Inference")
    dashboard.sees("The model fits")
    return dashboard


def upload(dashboard, path):
    dashboard.press("Recording")
    dashboard.page.locator("input[type=file]").first.set_input_files(path)
    dashboard.sees("then confirm")
    dashboard.does_not_see("The model fits")
    dashboard.press("Confirm n and w")


def test_shows_what_python_gives_and_follows_every_choice(inference):
    fit = expected()
    inference.sees(fit.headline)
    assert inference.data("band", "x")[::99] == pytest.approx(fit.interval)
    assert inference.data("truth", "x") == [0.05]
    assert inference.data("observed", "x") == pytest.approx(1000 * fit.likelihood.values)
    assert inference.data("shares", "unit") == list(fit.question.data.names)

    inference.enter("Observed neurons s", "7")
    inference.press("Draw other neurons")
    inference.enter("Confidence level", "0.8")
    for method, label in METHODS.items():
        inference.page.get_by_label("Method").select_option(label=label)
        inference.sees(expected(s=7, draw=1, level=0.8, method=method).headline)
    inference.press("Unknown w")
    inference.sees(expected(s=7, draw=1, level=0.8, w=None).headline)


def test_a_bad_level_keeps_the_result(inference):
    inference.enter("Confidence level", "95")
    inference.sees("Enter a number between 0 and 1")
    inference.sees("95% interval")


def test_another_model_gets_its_own_table_unasked(inference):
    inference.enter("Neurons n", "300")
    inference.sees("given n = 300")
    inference.sees(expected(sd.Model(n=300)).headline)
    inference.sees("Estimate w too")


def test_a_costly_table_shows_its_cost_first_and_can_be_cancelled(inference, tmp_path):
    sd.write_spikes(sd.simulate(sd.Model(), steps=5000, seed=1).recording, tmp_path / "spikes.csv")
    upload(inference, tmp_path / "spikes.csv")
    inference.sees("The model fits")
    inference.enter("Neurons n", "10000")
    inference.sees("needs its own reference table")
    inference.does_not_see("The model fits")
    inference.press("Build it")
    inference.sees("Building the reference table")
    inference.press("Cancel")
    inference.sees("Cancelled")


def test_a_rejected_upload_gets_reasons_and_no_p(inference, tmp_path):
    inference.enter("Synaptic weight w", "0.02")  # An upload must not inherit it.
    rng = np.random.default_rng(1)
    trains = {f"<b>u{i}</b>": rng.uniform(0, 60, 6000) for i in range(8)}
    sd.write_spikes(sd.Recording.from_times(trains), tmp_path / "poisson.csv")
    upload(inference, tmp_path / "poisson.csv")
    for text in (
        "rejected: given n = 1,000 and w = 0.01",
        "less regular",
        "<b>u",
        "Nearest model",
        "not an estimate",
    ):
        inference.sees(text)
    inference.does_not_see(re.compile(r"p = 0\.\d"))
    assert len(inference.data("regularity", "x")) == 8


@pytest.mark.skipif(not BRIAN2.exists(), reason="needs ../shared/peer")
def test_uploading_brian2s_recording_recovers_its_p(inference):
    upload(inference, BRIAN2)
    fit = sd.infer(sd.read_spikes(BRIAN2))
    inference.sees(fit.headline)
    assert fit.interval[0] < 0.0237 < fit.interval[1]


def test_the_plan_follows_the_wanted_precision(dashboard):
    dashboard.press("Plan")
    dashboard.enter("Precision", "2")
    dashboard.sees(f"Record {sd.plan(sd.Model()).neurons_needed(0.002, 10**5)} neurons for 100 s")
    dashboard.enter("Precision", "0.1")
    dashboard.sees("Even all 1,000 neurons")
    dashboard.enter("Connection probability p", "0.6")
    dashboard.sees("saturates")
    dashboard.does_not_see("Even all")


def test_no_verdict_stays_under_an_error(open_link):
    dashboard = open_link("tab=Inference&source=Recording&data=fits&confirmed=true")
    dashboard.sees("The model fits")
    dashboard.enter("Neurons n", "10")
    dashboard.sees("20 units cannot come from a network of 10")
    dashboard.does_not_see("The model fits")
    dashboard.does_not_see("Download report")
    dashboard.enter("Neurons n", "1000")
    dashboard.sees("The model fits")
