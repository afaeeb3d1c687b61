"""How far each method's estimate lies from the true p."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sbi_dash.inference.features import Floats
from sbi_dash.inference.methods import PAPER_UNITS
from sbi_dash.studies.bench import PAPER_BEST, Bench
from sbi_dash.studies.monte_carlo import estimated, pooled_deviation, pooled_mean
from sbi_dash.studies.probes import ANSWERS, ERROR, sample_sizes
from sbi_dash.studies.queries import judge, pick, span
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import S_AXIS, Chart, Claim, Study

_CLOSE = 0.1
_OVER_BEST, _OVER_GAUSSIAN = f"error over {PAPER_BEST}'s", "error over shape-gaussian's"


def mean_absolute_error(errors: Floats) -> Floats:
    return pooled_mean(np.abs(errors))


def tabulate(bench: Bench, answers: Floats) -> Iterator[pd.DataFrame]:
    sizes = [s for s in sample_sizes(bench.settings) if s <= max(PAPER_UNITS, bench.settings.s)]
    errors, axes = answers[:, :, ERROR, :, : len(sizes)], {"series": bench.methods, "s": sizes}
    yield estimated("bias", pooled_mean, errors, p=bench.p, **axes)
    yield estimated("mean absolute error", mean_absolute_error, errors, p=bench.p, **axes)
    yield estimated("standard error", pooled_deviation, errors, p=bench.p, **axes)

    def overall(graphs: Floats) -> Floats:
        return (mean_absolute_error(graphs) / bench.p[:, None, None]).mean(axis=0)

    yield estimated("relative error", overall, errors, **axes)
    best = bench.methods.index(PAPER_BEST)
    yield estimated(_OVER_BEST, lambda graphs: (own := overall(graphs)) / own[best], errors, **axes)
    shape = errors[:, :, [bench.methods.index(name) for name in ("shape-histogram", "shape-gaussian")]]

    def gain(graphs: Floats) -> Floats:
        return np.divide(*np.moveaxis(mean_absolute_error(graphs), 1, 0))

    yield estimated(_OVER_GAUSSIAN, gain, shape, p=bench.p, series="shape-histogram", s=sizes)


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    caption = f"Of the estimate from {settings.s} neurons, at values of p between the grid's points."
    for quantity in ("mean absolute error", "standard error", "bias"):
        rows, title = pick(table, quantity, s=settings.s), quantity.capitalize()
        signed = quantity == "bias"
        yield Chart(title, caption, rows, title, log="x" if signed else "xy", guide=0 if signed else None)
    caption = "The mean absolute error as a share of p, averaged over p."
    yield Chart("More neurons", caption, pick(table, "relative error"), "Error ÷ p", "s", S_AXIS, log="xy")


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    rows = pick(table, "relative error", series=PAPER_BEST)
    yield Claim(
        "A few neurons give an estimate close to p.",
        f"The error of {PAPER_BEST} is {span(rows[:1], '.1%')} of p with {rows.s.iloc[0]:g} neurons and "
        f"{span(rows[-1:], '.1%')} with {rows.s.iloc[-1]:g}; we ask for under {_CLOSE:.0%}.",
        judge(rows, high=_CLOSE),
    )
    gains = pick(table, _OVER_GAUSSIAN, s=settings.s)
    for end, row in (("small", gains[:1]), ("large", gains[-1:])):
        yield Claim(
            f"At {end} p, the shape's histogram gives smaller errors than its Gaussian fit.",
            f"At p = {row.p.iloc[0]:g} its error is {span(row, '.2f')} times as large.",
            judge(row, high=1),
        )
    others = pick(table[table.series != PAPER_BEST], _OVER_BEST, s=settings.s)
    ratios = ", ".join(f"{name} {span(row, '.2f')}" for name, row in others.groupby("series", sort=False))
    yield Claim("How do the methods compare?", f"Their errors over that of {PAPER_BEST}: {ratios}.")


STUDY = Study(
    "accuracy",
    "Accuracy",
    "Bias, mean absolute error and standard error of every method, for 5 to 20 neurons.",
    (ANSWERS,),
    tabulate,
    charts,
    claims,
)
