"""The table's sampling distributions, with the observed values on them."""

from __future__ import annotations

import numpy as np
from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, HoverTool, Range1d

from sbi_dash.inference.fit import Fit
from sbi_dash.plots.numbers import Columns, give_numbers
from sbi_dash.plots.style import BLUE, FONT, GREY, ORANGE, new_figure, no_data, set_range
from sbi_dash.spikes.wording import counted

_LABELS = {"rate": "Rate (Hz)", "shape": "Gamma shape of the intervals"}


class SamplingChart:
    def __init__(self, height: int = 270) -> None:
        self.figure = plot = new_figure("", "", height=height, x_range=Range1d(), y_range=Range1d())
        self._densities = ColumnDataSource(no_data("xs ys x y text colour"), name="densities")
        self._observed = ColumnDataSource(no_data("x y unit"), name="observed")
        plot.patches(source=self._densities, color="colour", fill_alpha=0.12, line_width=1.5, name="Expected")
        type_face = {"text_font": value(FONT), "text_font_size": "11px", "text_align": "center"}
        plot.text(source=self._densities, text_color="colour", y_offset=-3, **type_face)
        rug = plot.scatter(
            source=self._observed, marker="dash", angle=np.pi / 2, size=16, color=ORANGE, line_width=1.5
        )
        give_numbers(rug, self._observed_numbers)
        plot.add_tools(HoverTool(renderers=[rug], tooltips=[("Unit", "@unit"), ("Value", "@x")], limit=1))

    def _observed_numbers(self) -> Columns:
        observed = self._observed.data
        return {"Series": "Observed", self.figure.xaxis.axis_label: observed["x"], "Unit": observed["unit"]}

    def show(self, fit: Fit) -> str:
        """Draw, and say what was drawn."""
        likelihood, data = fit.likelihood, fit.question.data
        is_rate = likelihood.statistic == "rate"
        scale = 1 / data.bin_width if is_rate else 1
        p_hat = likelihood.curve(fit.question.level).p_hat
        # Far enough apart that one neuron could just tell them from each other.
        step = min(2.5 * fit.check.comparison.reference.standard_error(p_hat, 1) / p_hat, 0.6)
        densities = {
            p: (x, y)
            for p, x, y in map(likelihood.density, p_hat * np.exp(step * np.array([-2, -1, 1, 2, 0])))
        }
        best = likelihood.density(p_hat)[0]
        xs = [np.r_[x[0], x, x[-1]] * scale for x, _ in densities.values()]
        ys = [np.r_[0, y, 0] / scale for _, y in densities.values()]
        self._densities.data = {
            "xs": xs,
            "ys": ys,
            "x": [np.average(x, weights=y) for x, y in zip(xs, ys, strict=True)],
            "y": [y.max() * (1.1 if p == best else 1) for p, y in zip(densities, ys, strict=True)],
            "text": [f"p = {p:.2g}" if p == best else f"{p:.2g}" for p in densities],
            "colour": [BLUE if p == best else GREY for p in densities],
        }
        known, top = np.isfinite(likelihood.values), max(y.max() for y in ys)
        values = likelihood.values[known] * scale
        self._observed.data = {
            "x": values,
            "y": values * 0 + 0.03 * top,
            "unit": np.array(data.names)[known].tolist(),
        }
        everything = np.concatenate([*xs, values])
        set_range(self.figure.x_range, everything.min(), everything.max())
        set_range(self.figure.y_range, 0, 1.22 * top)
        self.figure.xaxis.axis_label = _LABELS.get(likelihood.statistic, likelihood.statistic)
        self.figure.yaxis.axis_label = "Density (per Hz)" if is_rate else "Density"
        missing = (
            f" {counted(int((~known).sum()), 'unit')} had no {likelihood.statistic}."
            if not known.all()
            else ""
        )
        return f"What the table expects of one unit, and the observed units (orange).{missing}"
