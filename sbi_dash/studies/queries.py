"""Picking, judging and wording the rows of a study's table."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from sbi_dash.studies.monte_carlo import margins
from sbi_dash.studies.study import Outcome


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
