"""One measured figure beside its baseline."""

import math
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

HEADER = "| What | sbi-dash | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"


class Row(NamedTuple):
    """The ratio is ours over the baseline, except with `at_least`: then it is how many times faster."""

    what: str
    ours: float
    baseline: float
    unit: str
    at_most: float = math.inf
    at_least: float = 0

    def __str__(self) -> str:
        ratio = self.baseline / self.ours if self.at_least else self.ours / self.baseline
        target = f"≥ {self.at_least:g}" if self.at_least else f"≤ {self.at_most:g}"
        met = "yes" if self.at_least <= ratio <= self.at_most else "**no**"
        verdict = (target, met) if self.at_least or self.at_most < math.inf else ("", "")
        figures = (f"{float(f'{value:.3g}'):,g} {self.unit}" for value in (self.ours, self.baseline))
        return "| " + " | ".join([self.what, *figures, f"{float(f'{ratio:.3g}'):,g}", *verdict]) + " |"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Each one's median. They take turns, so that all meet the same noise."""
    return [
        median(own) for own in zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)
    ]
