"""A pilot run that finds the values of p worth tabulating for a model."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.inference.tables.spec import PAPER_GRID, TableSpec
from sbi_dash.model.network import Network, draw_graph
from sbi_dash.progress import Progress

HIGHEST_RATE = 0.41
"""Above this mean rate a network starts to lock into firing every other step, and p stops showing."""

_MOST_SILENT = 0.25
_PILOT_TAG = 0x7AB1E2


class NoUsableRange(InputError):
    """The model's activity does not follow p anywhere."""

    def __init__(self, spec: TableSpec) -> None:
        super().__init__(
            f"With n = {spec.n} and w = {spec.w:g} this model has no range of p in which "
            "it stays active and its rate follows p: it dies out, saturates or ignores its inputs. "
            "So p cannot be inferred. Assume more neurons, another w or a baseline."
        )


def choose_grid(spec: TableSpec, progress: Progress) -> NDArray[np.float64]:
    """Values of p that span `spec.rates`, or the nearest rates that the model can give."""
    if spec.kind == "paper":
        return PAPER_GRID

    @cache
    def rate(p: float) -> float:
        return _pilot_rate(spec, p, progress)

    pairs = spec.n * (spec.n - 1)
    scan = np.geomspace(max(0.1 / spec.n, 1 / pairs), 1, int(3 * np.log(10 * spec.n))).tolist()
    floor = 1.03 * rate(0.0)  # With a baseline, the smallest p make no visible difference.
    usable: list[float] = []
    for p in scan:
        if floor < rate(p) <= HIGHEST_RATE:
            usable.append(p)
        elif usable or rate(p) > HIGHEST_RATE:
            break
    if not usable:
        raise NoUsableRange(spec)
    lowest = max(floor, min(spec.rates[0], rate(usable[-1]) / 10))
    highest = min(HIGHEST_RATE, max(spec.rates[1], rate(usable[0]) * 10))

    def inside(p: float) -> bool:
        return lowest < rate(p) <= highest

    found = [index for index, p in enumerate(scan) if p in usable and inside(p)]
    low = _boundary(scan[found[0]], scan[max(found[0] - 1, 0)], inside)
    high = _boundary(scan[found[-1]], scan[min(found[-1] + 1, len(scan) - 1)], inside)
    # Evenly spaced in log p at first, and closer towards the top, where the statistics bend most.
    fine = np.geomspace(low, high, 500)
    position = np.log(fine) + 3 * fine / high
    grid = np.interp(np.linspace(position[0], position[-1], spec.nodes), position, fine)
    return np.unique(np.round(grid * pairs)) / pairs


def _pilot_rate(spec: TableSpec, p: float, progress: Progress) -> float:
    """The settled mean rate, or 0 where too many neurons are silent."""
    model, steps, counts = spec.model(p), spec.steps // 40, []
    for graph in range(-(-spec.graphs * 100 // max(spec.n, 400))):
        seed = (spec.seed, graph, 0, _PILOT_TAG)
        network = Network(model, draw_graph(model, seed, exact_density=True), seed)
        for stop in (steps, 2 * steps):
            total = np.zeros(spec.n)
            for raster in network.run_to(stop):
                total += raster.counts
                progress(0)
        counts.append(total)
    mean = float(np.mean(counts))
    # Slow neurons miss a short pilot by chance: that is not silence.
    silent = np.mean(np.equal(counts, 0)) - (np.exp(-mean) if model.baseline > 0 else 0)
    return mean / steps if silent <= _MOST_SILENT else 0.0


def _boundary(good: float, bad: float, inside: Callable[[float], bool]) -> float:
    for _ in range(4):
        middle = (good * bad) ** 0.5
        good, bad = (middle, bad) if inside(middle) else (good, middle)
    return good
