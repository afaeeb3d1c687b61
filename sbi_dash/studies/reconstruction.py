"""The paper's method against counting the connections among the observed neurons."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from sbi_dash.inference.features import Floats
from sbi_dash.inference.methods import DEFAULT
from sbi_dash.inference.reconstruction import perfect_error, reconstruct
from sbi_dash.studies.accuracy import mean_absolute_error
from sbi_dash.studies.bench import PAPER_BEST, Bench
from sbi_dash.studies.monte_carlo import at_least_binomial, estimated, exact, pooled, pooled_deviation
from sbi_dash.studies.probes import ANSWERS, ERROR, sample_sizes
from sbi_dash.studies.queries import judge, pick, span
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import SHARE, Chart, Claim, Study
from sbi_dash.studies.trial import Probe, Trial

_SETS = 2
_ABOUT_TWENTY = (15, 25)
_PERFECT, _REAL = "perfect reconstruction", "cross-correlation"


def detections(trial: Trial, rng: np.random.Generator) -> Floats:
    """Shape (3, sets): true connections, those of them that were found, and false ones."""
    s, names = trial.bench.settings.s, trial.recording.names
    counts = []
    for first in range(0, min(_SETS * s, len(names) - s + 1), s):
        own = slice(first, first + s)
        true, found = (
            trial.graph.matrix(own)[:, own],
            reconstruct(trial.recording.select(names[own])).connected,
        )
        counts.append([true.sum(), (found & true).sum(), (found & ~true).sum()])
    return np.transpose(counts).astype(np.float64)


def tabulate(bench: Bench, answers: Floats, counts: Floats) -> Iterator[pd.DataFrame]:
    p, s = bench.p, bench.settings.s
    names = [DEFAULT, PAPER_BEST, *([f"{bench.own.statistic.name}-gaussian"] if bench.own else [])]
    pairs, methods = s * (s - 1), [bench.methods.index(name) for name in names]
    errors = answers[:, :, ERROR, :, sample_sizes(bench.settings).index(s)][:, :, methods]
    real = counts[:, :, 1:].sum(axis=2) / pairs - p[:, None]

    def compare(quantity: str, figure: Callable[[Floats], Floats], perfect: Floats) -> Iterator[pd.DataFrame]:
        def advantage(graphs: Floats) -> Floats:
            return perfect[:, None] / figure(graphs)

        axes = {"series": names, "s": s}
        yield estimated(quantity, figure, errors, p=p, **axes)
        yield estimated(quantity, figure, real, p=p, series=_REAL, s=s)
        yield exact(quantity, perfect, p=p, series=_PERFECT, s=s)
        yield estimated(f"advantage in {quantity}", advantage, errors, p=p, **axes)
        yield estimated(f"mean advantage in {quantity}", lambda g: advantage(g).mean(axis=0), errors, **axes)

    yield from compare("mean absolute error", mean_absolute_error, np.array([perfect_error(x, s) for x in p]))
    yield from compare("standard error", pooled_deviation, np.sqrt(p * (1 - p) / pairs))

    def trials(graphs: Floats) -> Floats:
        true = pooled(graphs)[..., 0, :]
        return np.stack([true, pairs - true], axis=-2).sum(axis=-1)

    def shares(graphs: Floats) -> Floats:
        true, found, false = np.moveaxis(pooled(graphs).sum(axis=-1), -1, 0)
        return np.stack([true - found, false], axis=-1) / trials(graphs)

    all_p = pooled(np.moveaxis(counts, 1, 0))
    series = ["connections missed", "false positives"]
    yield at_least_binomial(estimated("share", shares, counts, p=p, series=series, s=s), trials(counts))
    yield at_least_binomial(estimated("overall share", shares, all_p, series=series, s=s), trials(all_p))


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    caption = f"From {settings.s} neurons. Perfect reconstruction is told their true connections."
    for title in ("Mean absolute error", "Standard error"):
        yield Chart(title, caption, pick(table, title.lower()), title, log="xy")
    rows = pick(table, "advantage in mean absolute error")
    caption = "The error of perfect reconstruction over the method's. The paper says about 20."
    yield Chart("Advantage over perfect reconstruction", caption, rows, "Times as accurate", guide=20)
    caption = "Missed connections as a share of the true ones; false ones as a share of unconnected pairs."
    yield Chart(
        "What cross-correlation gets wrong", caption, pick(table, "share"), "Share", guide=0, limits=SHARE
    )


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    for quantity in ("mean absolute error", "standard error"):
        mean, by_p = (
            pick(table, f"{kind}advantage in {quantity}", series=PAPER_BEST) for kind in ("mean ", "")
        )
        yield Claim(
            f"Even perfect reconstruction has about 20 times the {quantity} of the best method.",
            f"It has {span(mean, '.1f')} times that of {PAPER_BEST} on average, "
            f"and {span(by_p, '.0f')} times "
            "depending on p; we ask for an average of {} to {}.".format(*_ABOUT_TWENTY),
            judge(mean, *_ABOUT_TWENTY),
        )
    shares = pick(table, "overall share")
    yield Claim(
        "How near does a real reconstruction come to the perfect one?",
        f"It misses {span(shares[:1], '.1%')} of the connections, and finds a false one for "
        f"{span(shares[1:], '.2%')} of the unconnected pairs.",
    )


STUDY = Study(
    "reconstruction",
    "Reconstruction",
    "The paper's method against counting the observed neurons' connections (the paper's figure 11).",
    (ANSWERS, Probe(detections, trains=_SETS)),
    tabulate,
    charts,
    claims,
)
