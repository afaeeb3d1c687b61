"""Studies as a page, and as a folder of files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from sbi_dash.plots.study import StudyChart
from sbi_dash.report.blocks import Grid, Picture
from sbi_dash.report.methods import CITATION
from sbi_dash.report.page import Section, html_page
from sbi_dash.studies.result import StudyResult
from sbi_dash.studies.study import Claim, Outcome

READING = (
    "Error bars and ± are 95% Monte Carlo intervals, from leaving out whole graphs in turn. "
    "The paper states its "
    "claims in words, so the bounds that we ask for are our own. A claim is undecided while an interval "
    "straddles a bound."
)
_MARKS = {"holds": "holds", "does not hold": "fails", "undecided": "undecided", "beyond the paper": "beyond"}


def claims_grid(claims: Sequence[Claim]) -> Grid:
    rows = [(claim, found, outcome.capitalize()) for claim, found, outcome in claims]
    marks = [f"claim {_MARKS[claim.outcome]}" for claim in claims]
    return Grid(["Claim or question", "Found", "Outcome"], rows, marks=marks, prose=True)


def studies_page(results: Sequence[StudyResult]) -> str:
    outcomes: list[Outcome] = ["holds", "undecided", "does not hold"]
    counts = [Counter(claim.outcome for claim in result.claims) for result in results]
    rows = [
        [result.study.title, *map(count.__getitem__, outcomes)]
        for result, count in zip(results, counts, strict=True)
    ]
    overview = Grid(["Claims of the study", "Hold", "Undecided", "Do not hold"], rows)
    sections = [Section("Overview", [overview, READING]), *map(_section, results)]
    return html_page("The paper’s studies, run again", sections, subtitle=CITATION)


def write_studies(results: Mapping[str, StudyResult], folder: str | os.PathLike[str]) -> Path:
    """Write NAME.csv and NAME.json for each study, and report.html, whose path is returned."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for result in results.values():
        result.save(folder)
    report = folder / "report.html"
    report.write_text(studies_page(list(results.values())), encoding="utf-8")
    return report


def _section(result: StudyResult) -> Section:
    pictures = [Picture(StudyChart(chart).figure, chart.title, chart.caption) for chart in result.charts]
    words = f"{result.study.about} From {result.provenance}"
    return Section(result.study.title, [words, claims_grid(result.claims), *pictures])
