import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

import sbi_dash as sd

MARKUP = "<b>x</b>"


@pytest.fixture
def data_tab(dashboard):
    dashboard.press("Data")
    dashboard.sees("Check your own recording")
    return dashboard


def choose(dashboard, path):
    with dashboard.page.expect_file_chooser() as chooser:
        dashboard.press("Choose a folder" if path.is_dir() else "Choose files")
    chooser.value.set_files(path)


def test_from_a_file_to_cleaned_spikes(data_tab, tmp_path):
    page, ms = data_tab.page, np.r_[0:4000:20, 6000:10_000:20]
    trains = {"u10": ms[::2] + 3, "u2": ms, MARKUP: ms[::4] + 7}
    rows = [f"{name},{time}" for name, times in trains.items() for time in times]
    (tmp_path / "day 1.csv").write_text("\n".join(["unit,time", *rows]))
    choose(data_tab, tmp_path / "day 1.csv")
    page.get_by_role("button", name="Milliseconds it lasts 9.98 s").click()
    data_tab.sees("700 read")

    names = page.locator("tbody tr:visible td:nth-child(2)")
    expect(names).to_have_text([MARKUP, "u2", "u10"])
    data_tab.press("Spikes")
    expect(names).to_have_text([MARKUP, "u10", "u2"])
    data_tab.press("u2")
    data_tab.sees("399 intervals before binning, median 20 ms")
    page.get_by_label("Select unit u10").uncheck()
    data_tab.sees("all 2 units")
    data_tab.press("Exclude gaps")
    data_tab.sees("398 intervals")

    with page.expect_download() as download:
        data_tab.press("Download spikes")
    assert download.value.suggested_filename == "day-1-csv-spikes.csv"
    cleaned = sd.read_spikes(download.value.path())
    assert cleaned.names == (MARKUP, "u2")
    assert cleaned.units[1].times.tolist() == (ms / 1000).tolist()
    assert cleaned.epochs == pytest.approx(np.array([[0, 3.981], [6, 9.981]]))

    (tmp_path / "wrong.pdf").write_bytes(b"%PDF-1.7")
    choose(data_tab, tmp_path / "wrong.pdf")
    data_tab.sees("wrong.pdf: This is not a kind of file")
    data_tab.press("Dismiss")
    data_tab.does_not_see("wrong.pdf")
    data_tab.sees("day 1.csv")


def test_a_folder_with_labels_and_a_typed_sampling_rate(data_tab, tmp_path):
    np.save(tmp_path / "spike_times.npy", np.arange(1, 101) * 1500)
    np.save(tmp_path / "spike_clusters.npy", np.arange(100) % 2)
    (tmp_path / "cluster_group.tsv").write_text("cluster_id\tgroup\n0\tnoise\n")
    choose(data_tab, tmp_path)
    data_tab.page.get_by_role("spinbutton", name="Another rate").fill("15000")
    data_tab.press("Use this rate")
    data_tab.sees("49 intervals before binning, median 200 ms")
    expect(data_tab.page.get_by_label("Select unit 0")).not_to_be_checked()
    data_tab.page.get_by_role("spinbutton", name="To (s)").fill("5.05")
    data_tab.press("Keep")
    data_tab.sees("24 intervals")


def test_a_drop_anywhere_replaces_an_example_and_leads_on(data_tab):
    data_tab.press("Open “Bursty”")
    data_tab.sees("Example: bursty")
    files = data_tab.page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(["unit,time_s\\na,0.1\\na,0.2\\na,0.4"], "dropped.csv"));
            return transfer;
        }"""
    )
    data_tab.page.dispatch_event("header", "drop", {"dataTransfer": files})
    data_tab.sees("Intervals of unit a")
    data_tab.press("Check the model →")
    expect(data_tab.page.get_by_role("button", name="Inference", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )


def test_a_zip_with_an_ambiguous_layout_asks(data_tab, tmp_path):
    with zipfile.ZipFile(tmp_path / "square.zip", "w") as archive:
        archive.writestr("matrix.txt", "1 0 1 0 1 1\n0 1 0 0 1 0\n0 0 1 1 0 1\n1 0 0 0 1 0\n")
    choose(data_tab, tmp_path / "square.zip")
    data_tab.page.get_by_role("button", name="a column per unit").click()
    data_tab.sees("of 6 read")
    data_tab.press("Layout…")
    data_tab.page.get_by_role("button", name="raster-rows").click()
    data_tab.sees("of 4 read")


def test_the_inference_tab_follows_the_selection(data_tab):
    data_tab.press("Open “Fits”")
    data_tab.press("Check the model →")
    data_tab.press("Confirm n and w")
    data_tab.sees("The model fits")
    data_tab.sees("20 units")
    data_tab.press("Data")
    data_tab.page.get_by_label("Select unit").first.uncheck()
    data_tab.sees("all 19 units")
    data_tab.press("Inference")
    data_tab.sees("The model fits")
    data_tab.sees("19 units")
