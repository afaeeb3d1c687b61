"""The graph: nodes and arrows when it is small, a matrix when it is large."""

from __future__ import annotations

import numpy as np
from bokeh.models import ColumnDataSource, LinearColorMapper, Range1d

from sbi_dash.model.graph import Graph
from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.style import BLUE, FONT, GREEN, GREY, ORANGE, new_figure, no_data, set_range

MAX_NODES = 24
_BLOCK = 100


def _ring(n: int) -> np.ndarray:
    """Places on the unit circle as complex numbers, clockwise from the top."""
    return 1j * np.exp(-2j * np.pi * np.arange(n) / n)


def _connections(sources: np.ndarray, targets: np.ndarray) -> Columns:
    return {"Series": "Connection", "From neuron": sources, "To neuron": targets}


class NodeChart:
    def __init__(self) -> None:
        self.figure = plot = new_figure("", "", match_aspect=True)
        plot.axis.visible = plot.grid.visible = False
        self._arrows = ColumnDataSource(no_data("x0 y0 x1 y1 xs ys colour"), name="arrows")
        self._nodes = ColumnDataSource(no_data("x y radius text colour"), name="nodes")
        plot.segment(source=self._arrows, color="colour", line_width=1.3)
        plot.patches(source=self._arrows, color="colour", line_color=None)
        plot.circle(source=self._nodes, radius="radius", color="colour")
        font = {"text_font": {"value": FONT}, "text_font_size": "11px", "text_font_style": "bold"}
        plot.text(source=self._nodes, color="white", text_align="center", text_baseline="middle", **font)
        self._connections: Columns = {}
        decoration(*plot.renderers)
        give_numbers(plot.renderers[0], lambda: self._connections)

    def show(self, graph: Graph, neuron: int) -> str:
        """Draw, and say what was drawn."""
        places, radius = _ring(graph.n), min(0.15, 2.6 / graph.n)
        matrix = graph.matrix()
        sources, targets = np.nonzero(matrix)
        self._connections = _connections(sources, targets)
        along = (places[targets] - places[sources]) / np.abs(places[targets] - places[sources])
        aside = 0.03j * along * matrix[targets, sources]  # Part the two arrows of a reciprocal pair.
        tails, tips = places[sources] + radius * along + aside, places[targets] - radius * along + aside
        heads = tips[:, None] + along[:, None] * np.array([0, -0.12 + 0.04j, -0.12 - 0.04j])
        ends = tips - 0.1 * along
        self._arrows.data = {
            **{"x0": tails.real, "y0": tails.imag, "x1": ends.real, "y1": ends.imag},
            **{"xs": heads.real.tolist(), "ys": heads.imag.tolist()},
            "colour": np.where(targets == neuron, GREEN, f"{GREY}99").tolist(),
        }
        colours = np.where(matrix[:, neuron], GREEN, BLUE)
        colours[neuron] = ORANGE
        self._nodes.data = {
            **{"x": places.real, "y": places.imag, "radius": np.full(graph.n, radius)},
            **{"text": list(map(str, range(graph.n))), "colour": colours.tolist()},
        }
        return f"Green arrows are the inputs of neuron {neuron}. Click a neuron to follow it."

    def neuron_at(self, x: float, y: float) -> int | None:
        distances = np.hypot(np.subtract(self._nodes.data["x"], x), np.subtract(self._nodes.data["y"], y))
        return int(distances.argmin()) if distances.min(initial=1) < 0.25 else None


class MatrixChart:
    def __init__(self) -> None:
        self.figure = plot = new_figure("To neuron", "From neuron", x_range=Range1d(), y_range=Range1d())
        plot.grid.visible = False
        self._image = ColumnDataSource(no_data("image x y dw dh"), name="matrix")
        colours = LinearColorMapper(palette=[f"{BLUE}0d", BLUE, f"{ORANGE}55", GREEN], low=0, high=4)
        self._connections: Columns = {}
        give_numbers(plot.image(source=self._image, color_mapper=colours), lambda: self._connections)

    def show(self, graph: Graph, neuron: int) -> str:
        """Draw the block that holds the neuron, as averaging all of a random graph gives a flat colour."""
        size = min(graph.n, _BLOCK)
        first = min(neuron - neuron % size, graph.n - size)
        block = slice(first, first + size)
        cells = graph.matrix(block)[:, block].astype(np.uint8)
        self._connections = _connections(*(first + neurons for neurons in np.nonzero(cells)))
        cells[:, neuron - first] += 2
        corner = first - 0.5
        self._image.data = {"image": [cells], "x": [corner], "y": [corner], "dw": [size], "dh": [size]}
        for axis_range in (self.figure.x_range, self.figure.y_range):
            set_range(axis_range, corner, corner + size)
        among = f"all {size}" if size == graph.n else f"{size} of {graph.n:,}"
        return f"A mark for each connection among {among} neurons. The orange column is neuron {neuron}."

    def neuron_at(self, x: float, y: float) -> int | None:
        return round(x) if self.figure.x_range.start < x < self.figure.x_range.end else None
