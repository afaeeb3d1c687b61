from pathlib import Path

import nbclient
import nbformat
import pytest

import sbi_dash as sd

NOTEBOOK = Path(__file__).parents[2] / "docs" / "notebook.ipynb"


def test_the_example_is_stored_bare_and_displays_plots_without_panel(parse, tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("import sys; assert 'panel' not in sys.modules"))
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    headlines = ["Active: p = 0.03", "observed for 75 s", "The model fits: p = 0.0", "The model is rejected"]
    for output, headline in zip(outputs, headlines, strict=True):
        (frame,) = parse(output.data["text/html"]).frames
        assert headline in frame.text
        assert len(frame.figures) == 2
    assert "The model fits" in parse((tmp_path / "report.html").read_bytes()).text


@pytest.mark.parametrize(
    ("make", "words", "figures"),
    [
        (lambda: sd.simulate(sd.Model(n=5, p=0, v0=0), steps=100, seed=1), "Died out", 2),
        (lambda: sd.Recording.from_times({"a": [1, 2]}).select([]), "0 of 1 unit", 0),
        (lambda: sd.Recording.from_times({"a": []}), "1 of 1 unit", 0),
        (lambda: sd.infer(sd.simulate(sd.Model(), steps=300, seed=1).sample()[:3]), "Too little data", 2),
    ],
)
def test_empty_results_display_too(parse, make, words, figures):
    (frame,) = parse(make()._repr_html_()).frames
    assert words in frame.text
    assert len(frame.figures) == figures
