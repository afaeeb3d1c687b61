"""What a study is made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from sbi_dash.studies.settings import Settings
from sbi_dash.studies.trial import Probe

Outcome = Literal["holds", "does not hold", "undecided", "beyond the paper"]
P_AXIS = "Connection probability p"
S_AXIS = "Observed neurons s"
SHARE = (0.0, 1.0)


class Claim(NamedTuple):
    """The paper's claim in our words, or our own question, beside what the numbers say."""

    claim: str
    found: str
    outcome: Outcome = "beyond the paper"


class Chart(NamedTuple):
    """A line for each `series` of `rows`, with `value` against their column `x`.

    `guide` is the level that the values should have, or "diagonal" if they should equal x. Error bars
    end at the `limits`, which no value can pass.
    """

    title: str
    caption: str
    rows: pd.DataFrame
    y_label: str
    x: str = "p"
    x_label: str = P_AXIS
    log: str = "x"
    guide: float | Literal["diagonal"] | None = None
    scatter: bool = False
    limits: tuple[float, float] = (-math.inf, math.inf)


@dataclass(frozen=True)
class Study:
    """`tabulate(bench, *arrays)` gets an array for each probe, with graphs and p as its first axes.

    Charts and claims are made from the table alone, so that a stored table gives them again.
    """

    name: str
    title: str
    about: str
    probes: tuple[Probe, ...]
    tabulate: Callable[..., Iterable[pd.DataFrame]]
    charts: Callable[[pd.DataFrame, Settings], Iterable[Chart]]
    claims: Callable[[pd.DataFrame, Settings], Iterable[Claim]]
