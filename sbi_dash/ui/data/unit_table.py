"""The sortable table in which units are selected."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.spikes.summary import REFRACTORY_SECONDS, UNDEFINED, UnitRow
from sbi_dash.ui.lean import LateComponent

# A field of UnitRow, its heading, its decimal places (None for text), and its help.
_COLUMNS: list[list[Any]] = [
    ["name", "Unit", None, "Click a name to see the unit's intervals and correlograms"],
    ["label", "Label", None, "From the sorter"],
    ["spikes", "Spikes", 0, "Every spike in the file"],
    ["rate_hz", "Rate (Hz)", 2, "Of the binned train, in the chosen time"],
    ["cv", "Interval CV", 2, "Standard deviation of the intervals over their mean"],
    ["gamma_shape", "Gamma shape", 2, "1 for Poisson spikes; more is regular, less is bursty"],
    [
        "refractory_violations",
        "Refractory violations",
        0,
        f"Intervals under {1000 * REFRACTORY_SECONDS:g} ms",
    ],
]


class UnitTable(LateComponent):
    """Rows are known by their index in `Recording.units`. The browser sorts, and draws only those in view.

    Not Tabulator, whose script would have to load with the page, before the first paint of every tab.
    """

    columns = param.List([column[1:] for column in _COLUMNS])
    undefined = param.String(UNDEFINED)
    cells = param.List(doc="A list of values for each column.")
    ticks = param.String(doc="For each row, 1 if it is selected and 0 if not.")
    shown = param.Integer(-1, doc="The row whose details are in view.")

    _esm = asset("unit-table.js")

    def __init__(self, select: Callable[[list[str], bool], Any], show: Callable[[str], Any]) -> None:
        super().__init__(sizing_mode="stretch_width", margin=0)
        self._select, self._show = select, show
        self._rows: list[UnitRow] = []

    def fill(self, rows: list[UnitRow]) -> None:
        if rows is not self._rows:
            self._rows = rows
            self.cells = [[getattr(row, column[0]) for row in rows] for column in _COLUMNS]

    def tick(self, names: frozenset[str]) -> None:
        self.ticks = "".join("01"[row.name in names] for row in self._rows)

    def mark(self, name: str) -> None:
        self.shown = next((index for index, row in enumerate(self._rows) if row.name == name), -1)

    def _handle_msg(self, data: Any) -> None:
        match data:
            case ["select", list(indices), bool(selected)]:
                self._select(self._names(indices), selected)
            case ["show", index] if names := self._names([index]):
                self._show(names[0])

    def _names(self, indices: list[Any]) -> list[str]:
        return [self._rows[at].name for at in indices if isinstance(at, int) and 0 <= at < len(self._rows)]
