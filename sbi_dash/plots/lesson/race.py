"""Graph reconstruction: what it finds among the observed neurons, and how far off it is on average."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource
from numpy.typing import NDArray

from sbi_dash.plots.axes import fit_log_axis, log_figure
from sbi_dash.plots.lesson.frame import HEIGHT, add_legend, enlarge, lesson_figure, prune_legend
from sbi_dash.plots.numbers import decoration
from sbi_dash.plots.style import BLUE, GREEN, GREY, PURPLE, no_data, set_range

_KINDS: dict[str, dict[str, Any]] = {
    "Found": {"marker": "square", "color": GREEN},
    "Missed": {"marker": "square", "color": GREY, "fill_alpha": 0},
    "False": {"marker": "x", "color": PURPLE},
}


class PairChart:
    def __init__(self) -> None:
        self.figure = plot = lesson_figure("To neuron", "From neuron")
        plot.axis.ticker.min_interval = 1
        self._marks = {
            kind: plot.scatter(
                source=ColumnDataSource(no_data("x y"), name=f"{kind} pairs"), line_width=2, **look
            )
            for kind, look in _KINDS.items()
        }
        add_legend(plot, self._marks)

    def show(self, real: NDArray[np.bool_], detected: NDArray[np.bool_]) -> None:
        """Both have shape (s, s), where [j, i] is j → i."""
        for marks, cells in zip(
            self._marks.values(), (real & detected, real & ~detected, detected & ~real), strict=True
        ):
            source, target = np.nonzero(cells)
            marks.data_source.data = {"x": target + 1, "y": source + 1}
            marks.glyph.size = float(np.clip(0.6 * HEIGHT / len(real), 6, 14))
        prune_legend(self.figure)
        set_range(self.figure.x_range, 0.3, len(real) + 0.7)
        set_range(self.figure.y_range, len(real) + 0.7, 0.3)


class ErrorChart:
    def __init__(self) -> None:
        self.figure = plot = enlarge(log_figure("Observed neurons s", "Mean error of p̂", height=HEIGHT))
        self._errors = ColumnDataSource(no_data("x perfect simulated"), name="lesson errors")
        self._gap = ColumnDataSource(no_data("x y"))
        perfect = plot.line(source=self._errors, y="perfect", color=GREEN, line_width=3, line_dash="dashed")
        simulated = plot.line(source=self._errors, y="simulated", color=BLUE, line_width=3)
        gap = {"source": self._gap, "color": GREY}
        decoration(plot.line(**gap, line_width=2), plot.scatter(**gap, size=10))
        add_legend(plot, {"Perfect graph": perfect, "Simulation": simulated})

    def show(
        self, sizes: Sequence[int], perfect: Sequence[float], simulated: Sequence[float], s: int
    ) -> None:
        """`s` is the one of the `sizes` to mark."""
        self._errors.data = {"x": list(sizes), "perfect": list(perfect), "simulated": list(simulated)}
        self._gap.data = {"x": [s, s], "y": [errors[sizes.index(s)] for errors in (perfect, simulated)]}
        fit_log_axis(self.figure, "x", sizes, 1.2, most_ticks=5)
        fit_log_axis(self.figure, "y", [*perfect, *simulated], 1.5)
