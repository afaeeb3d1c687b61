"""What the estimate and the model check do when the assumptions are false."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from sbi_dash.inference.features import Floats
from sbi_dash.inference.methods import DEFAULT
from sbi_dash.model.examples import thinned
from sbi_dash.spikes.recording import Unit
from sbi_dash.studies.bench import PAPER_BEST, Bench, Observed
from sbi_dash.studies.monte_carlo import estimated, estimated_share, exact, pooled, pooled_mean, pooled_over_p
from sbi_dash.studies.queries import judge, pick, span
from sbi_dash.studies.schedule import sparse_nodes
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import SHARE, Chart, Claim, Study
from sbi_dash.studies.trial import RIGHT, TRUTHS, Probe, Trial

_DRAWS, _SPOILED_DRAWS = 50, 3
_MISSED_SHARE = 0.05
_NO_RECIPROCAL = "no reciprocal connections"
_CASES = [*TRUTHS, f"{_MISSED_SHARE:.0%} of spikes missed", "two units merged"]
_CLOSE, _RARELY = 0.015, 0.05


def _verdicts(trial: Trial, recordings: Iterable[Observed], most: int) -> Floats:
    """Shape (1 + methods, most): whether the check objects, then each p̂ over the network's density."""
    p = trial.model.p
    density = p if trial.model.reciprocal else p - p**2 / 2
    found = np.full((1 + len(trial.bench.methods), most), np.nan)
    for draw, observed in enumerate(recordings):
        fit, curves = trial.estimators.answer(observed)
        found[:, draw] = fit.verdict in ("rejected", "out-of-range"), *(c.p_hat / density for c in curves)
    return found


def intact(trial: Trial, rng: np.random.Generator) -> Floats:
    s = min(trial.bench.settings.s, trial.model.n)
    return _verdicts(trial, map(trial.everyone.some, trial.samples(s, _DRAWS, rng)), _DRAWS)


def _spoiled(trial: Trial, sets: Iterable[Iterable[Unit]]) -> Floats:
    recordings = (replace(trial.recording, units=tuple(units)) for units in sets)
    return _verdicts(trial, map(trial.bench.observe_recording, recordings), _SPOILED_DRAWS)


def _recorded_sets(trial: Trial) -> list[tuple[Unit, ...]]:
    s, units = trial.bench.settings.s, trial.recording.units
    return [units[first : first + s] for first in range(0, len(units) - s + 1, s)][:_SPOILED_DRAWS]


def missed(trial: Trial, rng: np.random.Generator) -> Floats:
    def sorted_badly(unit: Unit) -> Unit:
        return replace(unit, times=thinned(unit.times, rng, _MISSED_SHARE))

    return _spoiled(trial, (map(sorted_badly, units) for units in _recorded_sets(trial)))


def merged(trial: Trial, rng: np.random.Generator) -> Floats:
    """The sorter takes two of the s neurons for one."""
    sets = _recorded_sets(trial)
    return _spoiled(trial, ([replace(a, times=np.union1d(a.times, b.times)), *rest] for a, b, *rest in sets))


def tabulate(bench: Bench, *cases: Floats) -> Iterator[pd.DataFrame]:
    p, s = bench.p[sparse_nodes(bench.settings)], bench.settings.s
    for case, found in zip(_CASES, cases, strict=True):
        yield estimated_share("noticed", pooled, found[:, :, 0], series=case, p=p, s=s)
        yield estimated_share("mean noticed", pooled_over_p, found[:, :, 0], series=case, s=s)
        for at, name in enumerate(bench.methods, 1):
            yield estimated(f"bias of {name}", pooled_mean, found[:, :, at] - 1, series=case, p=p, s=s)

    found, kept = cases[_CASES.index(_NO_RECIPROCAL)], 1 - p / 2
    for name in (DEFAULT, PAPER_BEST):
        own = found[:, :, 1 + bench.methods.index(name)] * kept[:, None]
        yield estimated("estimate over p", pooled_mean, own, series=name, p=p, s=s)
    yield exact("estimate over p", kept, series="(p − p²/2) ÷ p", p=p)


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    caption = "With one connection of each reciprocal pair removed, the density is p − p²/2."
    yield Chart("No reciprocal connections", caption, pick(table, "estimate over p"), "Mean p̂ ÷ p", guide=1)
    caption = f"The share of recordings of {settings.s} neurons that are rejected or out of range."
    yield Chart("How often the check notices", caption, pick(table, "noticed"), "Share noticed", limits=SHARE)
    caption = "Of the likelihood's maximum whatever the verdict, as a share of the true density."
    for quantity in table.quantity.unique():
        if quantity == f"bias of {DEFAULT}" or (
            quantity.startswith("bias") and quantity.endswith("-gaussian")
        ):
            yield Chart(
                quantity.replace("bias", "Bias", 1), caption, pick(table, quantity), "Relative bias", guide=0
            )


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    bias = pick(table, f"bias of {PAPER_BEST}", series=_NO_RECIPROCAL)[-1:]
    p = bias.p.iloc[0]
    yield Claim(
        "Without reciprocal connections, the method estimates p − p²/2.",
        f"At p = {p:g}, where that is {p / 2:.1%} below p, {PAPER_BEST} is off it by {span(bias, '+.1%')}; "
        f"we ask for ±{_CLOSE:.1%}.",
        judge(bias, -_CLOSE, _CLOSE),
    )
    noticed = pick(table, "mean noticed", series=_NO_RECIPROCAL)
    yield Claim(
        "Nothing shows that reciprocal connections are missing.",
        f"The model check, which the paper lacks, objects to {span(noticed, '.1%')} of the recordings; "
        f"we ask for under {_RARELY:.0%}.",
        judge(noticed, high=_RARELY),
    )
    for case in _CASES:
        if case != _NO_RECIPROCAL:
            bias, noticed = (
                pick(table, name, series=case) for name in (f"bias of {DEFAULT}", "mean noticed")
            )
            yield Claim(
                "What if the model is right?" if case == RIGHT else f"What if: {case}?",
                f"The default method's bias is {span(bias, '+z.1%')}, depending on p. "
                f"The check objects to {span(noticed, '.1%')} of the recordings.",
            )


STUDY = Study(
    "wrong-models",
    "Wrong models",
    "The bias, and how often the check notices, when an assumption is false (the paper's figure 12, "
    "and more).",
    (
        *(Probe(intact, truth, sparse=True) for truth in TRUTHS),
        *(Probe(spoil, trains=_SPOILED_DRAWS, sparse=True) for spoil in (missed, merged)),
    ),
    tabulate,
    charts,
    claims,
)
