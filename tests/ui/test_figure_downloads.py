import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

import sbi_dash as sd
from sbi_dash.plots.numbers import as_csv, numbers_of
from sbi_dash.plots.raster import RasterChart
from sbi_dash.plots.run_source import RunSource
from sbi_dash.plots.screen import Window
from sbi_dash.plots.style import DARK, LIGHT, new_figure
from sbi_dash.plots.traces import TraceChart, trace

SVG = "{http://www.w3.org/2000/svg}"


def table(plot):
    return pd.read_csv(io.StringIO(as_csv(numbers_of(plot))))


def test_any_figure_gives_a_row_for_each_point_under_its_labels():
    plot = new_figure("Size", "Error")
    source = plot.line(
        source={"x": [1, 2], "y": [5, 6], "low": [4, 5], "high": [7, 8]}, legend_label="A"
    ).data_source
    plot.segment("x", "low", "x", "high", source=source)
    plot.multi_line(source={"xs": [[1, 2], [3]], "ys": [[0, 1], [2]], "unit": ["=1+1", "b,c"]}, name="B")
    plot.scatter([9], [9], visible=False)
    assert as_csv(numbers_of(plot)).splitlines() == [
        "Series,Size,Error,Error from,Error to,Part,Unit",
        "A,1,5,4,7,,",
        "A,2,6,5,8,,",
        "B,1,0,,,1,'=1+1",
        "B,2,1,,,1,'=1+1",
        'B,3,2,,,2,"b,c"',
    ]


def test_an_image_gives_each_cell_at_its_centre():
    plot = new_figure("a", "b")
    plot.image([np.arange(6).reshape(2, 3)], x=10, y=0, dw=6, dh=2)
    cells = table(plot)[["a", "b", "Value"]].to_numpy().tolist()
    assert cells == [[11, 0.5, 0], [13, 0.5, 1], [15, 0.5, 2], [11, 1.5, 3], [13, 1.5, 4], [15, 1.5, 5]]


def test_the_density_adds_up_to_the_run_and_potentials_are_not_the_stacked_ones():
    run = sd.simulate(sd.Model(n=401), steps=1000, seed=3)
    source, raster = RunSource(run), RasterChart()
    raster.frame(source)
    raster.show(source.screen(source.whole))
    cells = table(raster.figure)
    seconds, rows = (
        cells["Time (s) to"] - cells["Time (s) from"],
        cells["Neuron to"] - cells["Neuron from"] + 1,
    )
    assert np.isclose((cells["Rate (Hz)"] * seconds * rows).sum(), run.counts.sum())

    chart = TraceChart(raster.time)
    chart.show(trace(run, 5, Window(0, 0.1, 0, 9)))
    own = table(chart.figure).query("Neuron == 5")
    assert own["Spike"].tolist() == run.raster()[: len(own), 5].tolist()
    assert np.isclose(own["Potential V"].iloc[0], run.model.v0)


def test_figures_download_for_paper_from_the_dark_theme(open_dashboard, server):
    dashboard = open_dashboard(server, color_scheme="dark")
    page = dashboard.page
    buttons = page.get_by_role("button", name="Download figure")

    def download(figure, kind):
        buttons.nth(figure).press("Enter")
        with page.expect_download() as started:
            page.get_by_role("button", name=kind, exact=True).press("Enter")
        expect(buttons.nth(figure)).to_be_focused()
        return started.value.suggested_filename, started.value.path()

    name, path = download(4, "SVG")
    assert name == "intervals-of-neuron-25.svg"
    drawing = ElementTree.parse(path)
    texts = {text.text: text for text in drawing.iter(f"{SVG}text")}
    assert {"Interval (ms)", "Density (per ms)", "Observed", "Gamma fit"} <= texts.keys()
    assert {text.get("fill") for text in texts.values()} == {LIGHT.text}
    assert DARK.surface not in path.read_text()
    assert not list(drawing.iter(f"{SVG}image"))

    picture = Image.open(download(4, "PNG")[1])
    assert (picture.size, round(picture.info["dpi"][0])) == ((1500, 1000), 300)
    pixels = np.asarray(picture.convert("RGBA")).astype(int)
    assert (pixels[0, 0] == 255).all()
    assert (pixels[..., 0] - pixels[..., 2] > 50).mean() > 0.05  # The orange bars.

    dashboard.press("Later")
    page.wait_for_function("Math.max(...Bokeh.documents[0].get_model_by_name('spikes').data.time) > 0.29")
    spikes = pd.read_csv(download(0, "CSV")[1])
    steps, neurons = np.nonzero(sd.simulate(sd.Model(), steps=300, seed=1).raster()[100:, :50])
    drawn = zip(np.rint(1000 * spikes["Time (s)"]), spikes["Neuron"], strict=True)
    assert set(drawn) == set(zip(steps + 100, neurons, strict=True))

    dashboard.press("Everything")
    dashboard.sees("Density of all")
    texts = {text.text for text in ElementTree.parse(download(0, "SVG")[1]).iter(f"{SVG}text")}
    assert {"Rate (Hz)", "Time (s)", "90"} <= texts  # The colour bar, the borrowed axis, and the zoom.
