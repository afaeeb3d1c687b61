"""How close each sampling distribution is to its Gaussian fit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from sbi_dash.inference.features import Floats
from sbi_dash.studies.bench import Bench
from sbi_dash.studies.monte_carlo import estimated, estimated_distance, exact, pooled, standardised
from sbi_dash.studies.probes import VALUES
from sbi_dash.studies.queries import at_three_p, difference, judge, names, pick, span
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import SHARE, Chart, Claim, Study

_WIDTH = 0.5
_EDGES = np.arange(-4.25, 4.3, _WIDTH)
_CENTRES = _EDGES[:-1] + _WIDTH / 2
_CLOSE = 0.05


def density(graphs: Floats) -> Floats:
    scores = standardised(pooled(graphs))
    counts = np.apply_along_axis(lambda own: np.histogram(own, _EDGES)[0], -1, scores)
    return counts / np.isfinite(scores).sum(axis=-1, keepdims=True) / _WIDTH


def shares(graphs: Floats) -> Floats:
    return special.ndtr(standardised(pooled(graphs)))


def tabulate(bench: Bench, values: Floats) -> Iterator[pd.DataFrame]:
    yield estimated_distance("distance", shares, values, p=bench.p, series=bench.statistics)
    yield estimated("density", density, values, p=bench.p, series=bench.statistics, x=_CENTRES)
    yield exact("Gaussian density", np.diff(special.ndtr(_EDGES)) / _WIDTH, series="Gaussian fit", x=_CENTRES)


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    caption = "Kolmogorov's distance: the largest gap between the two distribution functions."
    yield Chart("Distance from the Gaussian fit", caption, pick(table, "distance"), "Distance", limits=SHARE)
    for name in names(table, "distance"):
        rows = pd.concat([at_three_p(pick(table, "density", series=name)), pick(table, "Gaussian density")])
        caption = "In standard deviations from the mean, so that one Gaussian serves every p."
        yield Chart(
            f"Distribution of the {name}", caption, rows, "Density", "x", f"Standardised {name}", log=""
        )


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    for name in names(table, "distance"):
        rows = pick(table, "distance", series=name)
        found = f"Its distance from the fit is {span(rows, '.3f')}; we ask for under {_CLOSE} at every p."
        yield Claim(f"The {name} is about Gaussian.", found, judge(rows, high=_CLOSE))
    rows = pick(table, "distance", series="shape")
    middle = rows.iloc[[len(rows) // 2]]
    for end, row in (("small", rows[:1]), ("large", rows[-1:])):
        yield Claim(
            f"The shape is further from Gaussian at {end} p than in the middle.",
            f"Its distance is {span(row, '.3f')} at p = {row.p.iloc[0]:g}, "
            f"and {span(middle, '.3f')} at p = {middle.p.iloc[0]:g}.",
            judge(difference(row, middle), low=0),
        )


STUDY = Study(
    "gaussianity",
    "Gaussianity",
    "Each sampling distribution against its Gaussian fit (the paper's figures 7 and 8).",
    (VALUES,),
    tabulate,
    charts,
    claims,
)
