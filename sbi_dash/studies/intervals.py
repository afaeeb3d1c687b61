"""Whether likelihood-ratio intervals cover p as often as they should."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd
from scipy import special

from sbi_dash.inference.features import Floats
from sbi_dash.inference.methods import DEFAULT
from sbi_dash.studies.bench import PAPER_BEST, Bench
from sbi_dash.studies.monte_carlo import (
    SHARES,
    estimated,
    estimated_distance,
    estimated_share,
    pooled,
    pooled_over_p,
    quantiles,
)
from sbi_dash.studies.probes import ANSWERS, COVERED, DEVIANCE, LEVELS, sample_sizes
from sbi_dash.studies.queries import judge, names, pick, span
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import S_AXIS, SHARE, Chart, Claim, Study

_CLOSE, _ABOUT_95 = 0.05, (0.93, 0.97)


def tabulate(bench: Bench, answers: Floats) -> Iterator[pd.DataFrame]:
    sizes, s, series = sample_sizes(bench.settings), bench.settings.s, bench.methods
    deviance, covered = answers[:, :, DEVIANCE, :, sizes.index(s)], answers[:, :, COVERED]
    expected = special.chdtri(1, 1 - SHARES)
    yield estimated(
        "deviance quantile", lambda g: quantiles(pooled_over_p(g)), deviance, series=series, s=s, x=expected
    )
    shares = special.chdtr(1, deviance)
    yield estimated_distance("distance from χ²", pooled_over_p, shares, series=series, s=s)
    at_95, axes = covered[:, :, LEVELS.index(0.95)], {"series": series, "s": sizes}
    yield estimated_share("coverage at p", pooled, at_95, p=bench.p, **axes, x=0.95)
    yield estimated_share("coverage", pooled_over_p, covered, x=LEVELS, **axes)


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    s, by_s = settings.s, pick(table, "coverage", x=0.95)
    caption = f"Quantiles at the true p, from {s} neurons. The intervals assume the diagonal."
    axes = "Deviance", "x", "Quantile of χ²(1)"
    yield Chart(
        "The deviance against χ²", caption, pick(table, "deviance quantile"), *axes, log="", guide="diagonal"
    )
    caption = (
        "Of the 95% interval, over all p. Many neurons share one graph, which only the default allows for."
    )
    yield Chart("Coverage against s", caption, by_s, "Coverage", "s", S_AXIS, guide=0.95, limits=SHARE)
    caption = f"Of the 95% interval from {s} neurons."
    yield Chart(
        "Coverage against p", caption, pick(table, "coverage at p", s=s), "Coverage", guide=0.95, limits=SHARE
    )
    rows = pick(table, "coverage", s=s)
    axes = "Coverage − level", "x", "Level"
    rows = rows.assign(value=rows.value - rows.x)
    yield Chart("Coverage against the level", f"From {s} neurons, over all p.", rows, *axes, log="", guide=0)


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    distance = pick(table, "distance from χ²", series=PAPER_BEST)
    yield Claim(
        "The deviance at the true p follows χ² with one degree of freedom.",
        f"For {PAPER_BEST}, Kolmogorov's distance from it is {span(distance, '.3f')}; "
        f"we ask for under {_CLOSE}.",
        judge(distance, high=_CLOSE),
    )
    for name in names(table, "coverage"):
        if name != DEFAULT:
            row = pick(table, "coverage", series=name, s=settings.s, x=0.95)
            found = f"It covers {span(row, '.1%')} with {settings.s} neurons; we ask for 93 to 97%."
            yield Claim(f"The 95% interval of {name} covers about 95%.", found, judge(row, *_ABOUT_95))
    paper, default = (pick(table, "coverage", series=name, x=0.95)[-1:] for name in (PAPER_BEST, DEFAULT))
    yield Claim(
        f"What about {paper.s.iloc[0]:,g} neurons?",
        f"The interval of {PAPER_BEST} covers {span(paper, '.1%')}, "
        f"and the default one {span(default, '.1%')}.",
    )


STUDY = Study(
    "intervals",
    "Intervals",
    "Whether confidence intervals cover p as often as they promise (the paper's figures 13 and 14).",
    (ANSWERS,),
    tabulate,
    charts,
    claims,
)
