"""Simulate a table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.inference.tables.default_figures import default_figures
from sbi_dash.inference.tables.grid import NoUsableRange, choose_grid
from sbi_dash.inference.tables.paper_figures import paper_figures
from sbi_dash.inference.tables.spec import PAPER_GRID, TableSpec, simulate_graph
from sbi_dash.inference.tables.table import Table
from sbi_dash.model.cost import measuring_seconds
from sbi_dash.parallel import Workers, cores
from sbi_dash.parallel.archives import Arrays
from sbi_dash.parallel.checkpoints import run_resumable
from sbi_dash.progress import Progress, ignore_progress, part_of

_FEWEST_NODES = 6


def build_table(
    spec: TableSpec, progress: Progress = ignore_progress, workers: Workers | None = None
) -> Table:
    """The spec alone fixes the result, whoever does the work and however often it is interrupted."""
    grid = choose_grid(spec, progress)
    figures = over_grid(spec.key, partial(_build_node, spec), grid, progress, workers)
    if spec.kind == "paper":
        return Table(spec, grid, figures)
    kept = _longest_stretch((figures["alive"][:, -1] >= 0.75) & (figures["within"][:, -1] > 0))
    if len(grid[kept]) < _FEWEST_NODES:
        raise NoUsableRange(spec)
    return Table(spec, grid[kept], {name: values[kept] for name, values in figures.items()})


def over_grid(
    job: str,
    build_node: Callable[[tuple[int, float], Progress], Arrays],
    grid: Floats,
    progress: Progress,
    workers: Workers | None,
) -> Arrays:
    """Each node's figures, stacked along a first axis."""
    # The costly high p go first, so that the workers finish together.
    nodes = run_resumable(job, build_node, list(enumerate(grid.tolist()))[::-1], progress, workers)[::-1]
    return {name: np.array([node[name] for node in nodes]) for name in nodes[0]}


def _build_node(spec: TableSpec, node: tuple[int, float], progress: Progress) -> Arrays:
    summarise = paper_figures if spec.kind == "paper" else default_figures
    graphs = [
        simulate_graph(spec, *node, graph, part_of(progress, graph, spec.graphs))
        for graph in range(spec.graphs)
    ]
    lengths = [summarise(at_length) for at_length in zip(*graphs, strict=True)]
    return {name: np.array([length[name] for length in lengths]) for name in lengths[0]}


def build_seconds(spec: TableSpec) -> float:
    """A rough estimate of how long `build_table` takes on this machine's cores."""
    top = 1.4 / max(spec.n * spec.w, 1.4)  # About where the paper's model saturates.
    grid = PAPER_GRID[::8] if spec.kind == "paper" else top * np.linspace(0.15, 1, 12) ** 2
    per_graph = np.mean([measuring_seconds(spec.model(p), spec.steps) for p in grid])
    return float(per_graph * spec.graphs * spec.nodes / cores())


def _longest_stretch(good: Any) -> slice:
    edges = np.flatnonzero(np.diff(np.r_[False, good, False])).reshape(-1, 2)
    return slice(*max(edges, key=np.ptp, default=(0, 0)))
