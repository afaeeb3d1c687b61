"""How precise an experiment will be, before it is done."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from sbi_dash.errors import InputError
from sbi_dash.inference.curve import check_level, drop
from sbi_dash.inference.reference import reference_at
from sbi_dash.inference.tables.catalogue import spec_for
from sbi_dash.inference.tables.spec import SHORTEST, TableSpec
from sbi_dash.inference.tables.store import get_table
from sbi_dash.inference.tables.table import Table
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.statistics import warm_up_steps


@dataclass(frozen=True, eq=False)
class Plan:
    """Expected widths of the default method's interval for p, with n and w known."""

    model: Model
    level: float
    table: Table

    def width(self, s: int, steps: int) -> float:
        """From the interval's low end to its high end, with s neurons recorded for `steps` steps."""
        settled = steps - warm_up_steps(steps)
        if not 1 <= s <= self.model.n or settled < SHORTEST:
            raise InputError(
                f"Plan for 1 to {self.model.n:,} neurons and over {SHORTEST} steps after start-up."
            )
        return (
            2
            * (2 * drop(self.level)) ** 0.5
            * reference_at(self.table, settled).standard_error(self.model.p, s)
        )

    def neurons_needed(self, width: float, steps: int) -> int | None:
        """The fewest neurons that give this width, or None if not even all n do."""
        # An interval that reaches an end of the table gives no estimate, so it needs room on both sides.
        room_above = self.table.p[-1] - self.model.p if self.table.p[-1] < 1 else np.inf
        width = min(width, self.model.p - self.table.p[0], room_above)
        sizes = range(1, self.model.n + 1)
        too_few = bisect_left(sizes, True, key=lambda s: self.width(s, steps) <= width)
        return sizes[too_few] if too_few < len(sizes) else None


def planning_spec(model: Model, progress: Progress = ignore_progress) -> TableSpec:
    """The table for recordings of this model, chosen by a short run's rate."""
    return spec_for("default", model, _short_run_rate(model, progress))


def short_run_steps(model: Model) -> int:
    return int(np.clip(1e7 / model.n, 1000, 10_000))


@cached(LRUCache(256), key=lambda model, _: tuple(model.settings().items()), lock=Lock())
def _short_run_rate(model: Model, progress: Progress) -> float:
    run = simulate(model, steps=short_run_steps(model), seed=0, record=0, progress=progress)
    return float(run.rates.mean())


def plan(model: Model, *, level: float = 0.95, progress: Progress = ignore_progress) -> Plan:
    """Plan an experiment on a network like `model`. Its table is built if it is missing."""
    check_level(level)
    table = get_table(planning_spec(model, lambda _: progress(0)), progress)
    if not table.p[0] <= model.p <= table.p[-1]:
        raise InputError(
            f"At p = {model.p:g} this network dies out, saturates or hardly responds to p, so no recording "
            f"would give an estimate. Its rate tells p from {table.p[0]:.2g} to {table.p[-1]:.2g}."
        )
    return Plan(model.replace(), level, table)
