import pandas as pd
import pytest
from playwright.sync_api import expect

import sbi_dash as sd
from sbi_dash.studies.catalogue import STUDIES
from sbi_dash.studies.queries import pick
from sbi_dash.studies.result import shipped_result


@pytest.fixture
def studies(open_link):
    dashboard = open_link("tab=Studies")
    dashboard.sees("Shipped results: 500 simulated networks")
    return dashboard


def test_every_study_opens_on_its_shipped_results_and_they_make_a_report(studies, browser):
    for name, study in STUDIES.items():
        studies.press(study.title)
        studies.sees(shipped_result(name).claims[0].found)
    with studies.page.expect_download() as download:
        studies.press("Download report")
    with browser.new_context(offline=True) as context:
        report = context.new_page()
        report.set_content(download.value.path().read_text(encoding="utf-8"))
        charts = sum(len(shipped_result(name).charts) for name in STUDIES)
        expect(report.locator("figure .bk-Figure")).to_have_count(charts)
        frames = "[...Bokeh.index].filter((view) => view.frame?.bbox.height > 120).length"
        report.wait_for_function(f"() => {frames} === {charts}")


def test_a_study_runs_again_with_the_visitors_settings_after_showing_its_cost(studies):
    studies.enter("Time steps T", "1e7")
    studies.press("Full")
    studies.press("Run all")
    studies.sees("over the server’s limit")
    studies.does_not_see("Not now")

    studies.enter("Time steps T", "3000")
    studies.press("Quick")
    studies.press("Run again")
    studies.sees(
        "T = 3,000 steps, s = 10, seed 1, n = 1,000 and w = 0.01, and 8 graphs at each of 6 values of p, this"
    )
    studies.press("Start")
    studies.sees("Your run: 48 simulated networks")
    expected = sd.run_studies("sensitivity", quick=True, steps=3000, workers=1)["sensitivity"].table
    assert studies.data("The rate against p 0", "y") == pick(expected, "mean", series="rate").value.tolist()
    with studies.page.expect_download() as download:
        studies.press("Download numbers")
    assert pd.read_csv(download.value.path()).value.tolist() == pytest.approx(
        expected.value.tolist(), rel=1e-5
    )
    studies.press("Shipped")
    studies.sees("Shipped results")


def test_a_long_run_fills_in_and_can_be_cancelled(studies):
    studies.press("Full")
    studies.press("Run again")
    studies.press("Start")
    studies.sees("Your run, filling in")
    studies.press("Cancel")
    studies.sees("Your run, stopped early")
