"""Each neuron's rate against its number of inputs."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d

from sbi_dash.model.run import Run
from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.raster import whole_number_ticker
from sbi_dash.plots.style import BLUE, ORANGE, new_figure, no_data, set_range
from sbi_dash.spikes.binning import STEP_SECONDS

_MAX_POINTS = 2000
_CROWDED = {"size": 5, "fill_alpha": 0.35}


class DegreeChart:
    """`points` has a row for each neuron shown, in order."""

    def __init__(self) -> None:
        self.figure = plot = new_figure(
            "In-degree (inputs)", "Rate (Hz)", x_range=Range1d(), y_range=Range1d()
        )
        plot.xaxis.ticker = plot.xgrid.ticker = whole_number_ticker()
        self.points = ColumnDataSource(no_data("x y"), name="degrees")
        self._marked = ColumnDataSource(no_data("x y"))
        self.dots = plot.scatter(source=self.points, color=BLUE, line_color=None)
        self.dots.nonselection_glyph = None
        decoration(plot.scatter(source=self._marked, size=11, color=ORANGE, line_color="white"))
        give_numbers(self.dots, self._numbers)
        tips = [("Neuron", "$index"), ("Inputs", "@x"), ("Rate", "@y{0.0} Hz")]
        plot.add_tools(HoverTool(renderers=[self.dots], tooltips=tips, limit=1))

    def _numbers(self) -> Columns:
        x, y = self.points.data["x"], self.points.data["y"]
        return {"Series": "Neuron", "Neuron": np.arange(len(x)), "In-degree (inputs)": x, "Rate (Hz)": y}

    def show(self, run: Run, neuron: int) -> str:
        """Draw, and say what was drawn."""
        degrees, rates = run.graph.in_degrees.astype(np.int32), run.rates / STEP_SECONDS
        self.points.data = {"x": degrees[:_MAX_POINTS], "y": rates[:_MAX_POINTS].astype(np.float32)}
        self._marked.data = {"x": [degrees[neuron]], "y": [rates[neuron]]}
        for axis_range, values in ((self.figure.x_range, degrees), (self.figure.y_range, rates)):
            margin = 0.06 * float(values.max() - values.min()) or 1
            set_range(axis_range, values.min() - margin, values.max() + margin)
        self.dots.glyph.update(**{"size": 9, "fill_alpha": 0.8} if len(rates) < 100 else _CROWDED)
        text = "A dot for each neuron" if len(rates) <= _MAX_POINTS else f"The first {_MAX_POINTS:,} neurons"
        if np.ptp(degrees) and np.ptp(rates):
            text += f"; correlation {np.corrcoef(degrees, rates)[0, 1]:.2f}"
        return f"{text}. Click one to follow it."
