"""The user's answers on how to parse a file."""

from __future__ import annotations

from dataclasses import dataclass

from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.questions import Choice, Question

LAYOUTS = {
    "unit-time": "a row per spike: its unit, then its time",
    "time-unit": "a row per spike: its time, then its unit",
    "spikes": "a row per spike, with its time and its unit in columns that you choose",
    "columns": "a column of spike times per unit",
    "rows": "a row of spike times per unit",
    "named-columns": "a column per unit: its number, then its spike times",
    "named-rows": "a row per unit: its number, then its spike times",
    "raster-rows": "a 0/1 matrix with a row per unit and a column per bin",
    "raster-columns": "a 0/1 matrix with a column per unit and a row per bin",
}
ONE_UNIT = Choice("none", "all spikes are of one unit")
COLUMN_PROBLEMS = {
    "time_column": "Which column has the spike times?",
    "unit_column": "Which column says whose spike a row is?",
}
DECIMAL_MARKS = (Choice(".", "a point, as in 1.5"), Choice(",", "a comma, as in 1,5"))


@dataclass(frozen=True)
class Options:
    """The keywords of `load_spikes`. `read_spikes` describes them."""

    layout: str | None = None
    unit_column: str | None = None
    time_column: str | None = None
    decimal: str | None = None
    variable: str | None = None
    progress: Progress = ignore_progress

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise layout_question(f"There is no layout {self.layout!r}.", *LAYOUTS)
        if self.decimal not in (None, ".", ","):
            raise Question(f"{self.decimal!r} is no decimal mark.", "decimal", DECIMAL_MARKS)

    @property
    def chooses_columns(self) -> bool:
        return self.layout == "spikes" or (self.layout is None and self.time_column is not None)


def layout_question(problem: str, *layouts: str) -> Question:
    return Question(problem, "layout", [Choice(layout, LAYOUTS[layout]) for layout in layouts])
