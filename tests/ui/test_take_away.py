import hashlib
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import sbi_dash as sd

MARKUP = "</script><b>x"


def run_shown_code(dashboard):
    """What the dialog holds, which must also be what its button copies."""
    page = dashboard.page
    page.get_by_role("button", name="Show code").filter(visible=True).click()
    code = page.get_by_role("region", name="Code").text_content()
    dashboard.press("Copy")
    dashboard.sees("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == code
    page.keyboard.press("Escape")
    exec(code, names := {})
    return names


def download_report(dashboard, folder):
    with dashboard.page.expect_download() as download:
        dashboard.press("Download report")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


@pytest.fixture
def dashboard(open_dashboard, server):
    return open_dashboard(server, permissions=["clipboard-read"])


def test_the_code_and_the_report_of_a_simulation(dashboard, tmp_path):
    dashboard.press("Inference")
    dashboard.sees("The model fits")
    dashboard.enter("Seed", "5")
    dashboard.enter("Connection probability p", "0.03")
    dashboard.press("Draw other neurons")
    dashboard.enter("Observed neurons s", "12")
    dashboard.sees("12 of 1,000 units")
    expect(dashboard.page.locator(".tile", has_text="True p")).to_contain_text("0.03")
    names = run_shown_code(dashboard)
    fit = names["fit"]
    dashboard.sees(fit.headline)
    assert names["run"].seed == 5
    assert dashboard.data("shares", "unit") == list(fit.question.data.names)
    assert dashboard.data("band", "x")[::99] == pytest.approx(fit.interval, rel=1e-12)
    assert fit.headline in download_report(dashboard, tmp_path).read_text(encoding="utf-8")


def test_the_code_and_the_report_of_an_edited_upload(dashboard, visit, tmp_path, monkeypatch):
    page, path = dashboard.page, tmp_path / "Ann's day 1.csv"
    units = sd.EXAMPLES["Fits"].recording().units
    trains = {MARKUP if unit is units[0] else f"u{unit.name}": unit.times for unit in units}
    rows = (f"{name},{round(1000 * time)}" for name, times in trains.items() for time in times)
    path.write_text("\n".join(["unit,time", *rows]))

    def upload():
        dashboard.press("Data")
        with page.expect_file_chooser() as chooser:
            dashboard.press("Choose files")
        chooser.value.set_files(path)
        page.get_by_role("button", name="Milliseconds it lasts").click()
        dashboard.sees("all 20 units")
        dashboard.press("Check the model →")
        dashboard.press("Confirm n and w")
        dashboard.sees("The model fits")

    upload()
    dashboard.press("Data")
    page.get_by_label("Select unit u19", exact=True).uncheck()
    dashboard.sees("all 19 units")
    for label, value in {
        "From (s)": "1",
        "To (s)": "19",
        "Exclude from (s)": "5",
        "Until (s)": "6.5",
    }.items():
        page.get_by_role("spinbutton", name=label, exact=True).fill(value)
    dashboard.press("Keep")
    dashboard.press("Exclude")
    dashboard.sees("16.5 s")
    dashboard.press("Inference")
    dashboard.sees("16.5 s at")
    monkeypatch.chdir(tmp_path)
    names = run_shown_code(dashboard)
    fit = names["fit"]
    dashboard.sees(fit.headline)
    assert dashboard.data("band", "x")[::99] == pytest.approx(fit.interval, rel=1e-12)
    assert np.array_equal(names["recording"].epochs, [[1, 5], [6.5, 19]])

    report = visit(download_report(dashboard, tmp_path).as_uri(), offline=True)
    expect(report.locator("figure", has=report.locator("svg text"))).to_have_count(8)
    sd.write_spikes(names["recording"], "cleaned.csv")
    checksums = [hashlib.sha256(file.read_bytes()).hexdigest() for file in (path, Path("cleaned.csv"))]
    for text in (fit.headline, MARKUP, "2 settings were tried", "19 of 20: without u19", *checksums):
        expect(report.locator("main")).to_contain_text(text)
    report.mouse.move(*type(dashboard)(report).point("observed", 1000 * fit.likelihood.values[0], 0.002))
    expect(report.locator(".bk-Tooltip")).to_contain_text(MARKUP)
    expect(report.locator("b")).to_have_count(0)
    report.close()

    upload()
    assert b"No other settings were tried" in download_report(dashboard, tmp_path).read_bytes()
