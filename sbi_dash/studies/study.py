"""What a study is made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from sbi_dash.studies.monte_carlo import margins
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


def pick(table: pd.DataFrame, quantity: str, **where: Any) -> pd.DataFrame:
    """Rows of one quantity. Each condition is a value or a list of them."""
    rows = table[table.quantity == quantity]
    for column, wanted in where.items():
        rows = rows[rows[column].isin(wanted if isinstance(wanted, list) else [wanted])]
    return rows


def judge(rows: pd.DataFrame, low: float = -math.inf, high: float = math.inf) -> Outcome:
    """Whether every row lies between the bounds, as far as its Monte Carlo error can tell."""
    margin = margins(rows)
    if ((rows.value + margin < low) | (rows.value - margin > high)).any():
        return "does not hold"
    inside = (rows.value - margin >= low) & (rows.value + margin <= high)
    return "holds" if len(rows) and inside.all() else "undecided"


def difference(one: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """Of two single rows from different graphs."""
    return one.assign(value=one.value - other.value.item(), error=np.hypot(one.error, other.error.item()))


def span(rows: pd.DataFrame, form: str = ".2g") -> str:
    """The rows' range in words, or a single row's value with its 95% margin."""
    if rows.value.isna().all():
        return "undefined"
    if len(rows) == 1:
        return f"{rows.value.iloc[0]:{form}} ± {margins(rows).iloc[0]:{form.lstrip('+z')}}"
    return f"{rows.value.min():{form}} to {rows.value.max():{form}}"


def names(table: pd.DataFrame, quantity: str) -> list[str]:
    return list(pick(table, quantity).series.unique())


def at_three_p(rows: pd.DataFrame) -> pd.DataFrame:
    """The lowest, the middle and the highest p, each as a series."""
    p = rows.p.unique()
    shown = rows[rows.p.isin(p[[0, len(p) // 2, -1]])]
    return shown.assign(series=[f"p = {value:g}" for value in shown.p])
