"""The numbers that a figure draws, as a tidy table with a row for each point."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
from bokeh.core.property.vectorization import Field, Value
from bokeh.models import ColorMapper, Image, Text
from bokeh.models.annotations import Legend

from sbi_dash.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE
from sbi_dash.spikes.escaping import SUMMARY_ROW, escape

Columns = dict[str, Any]
"""By heading. Each is a sequence, or one value for every row."""

_PLACES = {
    "x": ("x", "xs", "left", "right", "x0", "x1", "x2"),
    "y": ("y", "ys", "bottom", "top", "y0", "y1", "y2"),
}
_COLOURS = {BLUE: "blue", ORANGE: "orange", GREEN: "green", PURPLE: "purple", GREY: "grey"}


def give_numbers(renderer: Any, columns: Callable[[], Columns]) -> None:
    """For a renderer whose coordinates are not the numbers that they stand for."""
    renderer._numbers = columns


def decoration(*renderers: Any) -> None:
    """Leave these out of the table."""
    for renderer in renderers:
        give_numbers(renderer, dict)


def numbers_of(plot: Any) -> list[Columns]:
    """A block for each series, which is named by the legend, or else by the renderer's `name`."""
    blocks: list[Columns] = []
    for renderer in plot.renderers:
        if not (renderer.visible and hasattr(renderer, "glyph")):
            continue
        own, series = getattr(renderer, "_numbers", None), _series(plot, renderer)
        unnamed = renderer.data_source.name or type(renderer.glyph).__name__
        for columns in [own()] if own else _drawn(plot, renderer):
            if not columns or not all(map(np.size, columns.values())):
                continue
            if twin := next((block for block in blocks if _same_points(block, columns, series)), None):
                twin |= columns
            else:
                blocks.append({"Series": unnamed if series is None else series} | columns)
    return blocks


def _same_points(block: Columns, columns: Columns, series: Any) -> bool:
    """Whether these only draw more of an earlier series, as its markers or its error bars do."""
    shared = block.keys() & columns.keys()
    alike = series is None or np.array_equal(series, block["Series"])
    return (
        alike
        and any(np.ndim(columns[key]) for key in shared)
        and all(block[key] is columns[key] for key in shared)
    )


def as_csv(blocks: list[Columns]) -> str:
    headings = list(dict.fromkeys(heading for block in [{"Series": ""}, *blocks] for heading in block))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(escape, headings))
    for block in blocks:
        rows = max(map(np.size, block.values()))
        writer.writerows(zip(*(_cells(block.get(heading), rows) for heading in headings), strict=True))
    return text.getvalue()


def _image_cells(image: Any, x: float, y: float, width: float, height: float) -> tuple[Any, Any, Any]:
    """The x and y of each cell's centre, and its value."""
    rows, columns = np.indices(image.shape).reshape(2, -1) + 0.5
    return x + width * columns / image.shape[1], y + height * rows / image.shape[0], image.ravel()


def _cells(column: Any, rows: int) -> Any:
    if np.ndim(column) == 0:
        return repeat(_cell(column), rows)
    return map(_cell, column)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if not value or SUMMARY_ROW.fullmatch(value) else escape(value)  # "mean" is harmless.
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.{7 if isinstance(value, np.float32) else 12}g}"
    return "" if value is None else str(value)


def _spec(model: Any, name: str) -> Any:
    return model.lookup(name).get_value(model)


def _series(plot: Any, renderer: Any) -> Any:
    items = [item for legend in plot.select(Legend) for item in legend.items if item.index is None]
    own = [item for item in items if renderer in item.renderers]
    kindred = [
        item for item in items if any(other.data_source is renderer.data_source for other in item.renderers)
    ]
    if not own and (renderer.name or len(kindred) != 1):
        return renderer.name
    return _values(_spec((own or kindred)[0], "label"), renderer.data_source)


def _drawn(plot: Any, renderer: Any) -> Iterator[Columns]:
    glyph, source = renderer.glyph, renderer.data_source
    sharers = [other.glyph for other in plot.renderers if getattr(other, "data_source", None) is source]
    if isinstance(glyph, Text) and len(sharers) > 1:
        return  # The others carry its text.
    x, y = (getattr(plot, f"{axis}axis")[0].axis_label or axis for axis in "xy")
    headings = {"x": x, "y": y if y != x else f"{y} (y)"}
    if isinstance(glyph, Image):
        data = [_values(_spec(glyph, name), source) for name in ("image", "x", "y", "dw", "dh")]
        names = [*headings.values(), renderer.glyph.color_mapper.name or "Value"]
        for index in range(len(data[0])):
            yield dict(zip(names, _image_cells(*(_at(column, index) for column in data)), strict=True))
        return
    places = _places(glyph, source, "x", headings["x"]) | _places(glyph, source, "y", headings["y"])
    columns = places | _details(plot, source)
    if "xs" not in glyph.dataspecs():
        yield columns
        return
    for part in range(len(places[headings["x"]])):
        yield {"Part": part + 1} | {heading: _at(column, part) for heading, column in columns.items()}


def _at(column: Any, index: int) -> Any:
    return column if np.isscalar(column) else column[index]


def _values(spec: Any, source: Any) -> Any:
    return source.data[spec.field] if isinstance(spec, Field) else spec.value


def _places(glyph: Any, source: Any, axis: str, heading: str) -> Columns:
    specs = [_spec(glyph, name) for name in _PLACES[axis] if name in glyph.dataspecs()]
    if any(isinstance(spec, Field) for spec in specs):  # Then a fixed end is only the foot of a bar.
        specs = list({spec.field: spec for spec in specs if isinstance(spec, Field)}.values())
    ends = [_values(spec, source) for spec in specs if isinstance(spec, Field | Value)]
    return dict(
        zip([heading] if len(ends) == 1 else [f"{heading} from", f"{heading} to"], ends, strict=False)
    )


def _details(plot: Any, source: Any) -> Columns:
    """The columns that say more than place and look, such as a unit's name or a colour that varies."""
    glyphs = [renderer.glyph for renderer in plot.renderers if hasattr(renderer, "glyph")]
    specs = [(name, _spec(glyph, name)) for glyph in glyphs for name in glyph.dataspecs()]
    looks = {
        spec.field: name
        for name, spec in specs
        if isinstance(spec, Field) and name != "text" and not isinstance(spec.transform, ColorMapper)
    }
    details = {}
    for name, column in source.data.items():
        if name not in looks:
            details[name[:1].upper() + name[1:]] = column
        elif looks[name].endswith("color") and len(set(column)) > 1:
            details["Colour"] = [_COLOURS.get(str(colour)[:7], colour) for colour in column]
    return details
