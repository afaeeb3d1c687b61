"""How each statistic follows p."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sbi_dash.inference.features import Floats
from sbi_dash.studies.bench import Bench
from sbi_dash.studies.monte_carlo import estimated, pooled_deviation, pooled_mean
from sbi_dash.studies.probes import VALUES
from sbi_dash.studies.queries import judge, names, pick, span
from sbi_dash.studies.settings import Settings
from sbi_dash.studies.study import Chart, Claim, Study

_USEFUL_RESOLUTION = 0.5
_LABELS = {"rate": "Rate (spikes per step)", "shape": "Gamma shape"}


def tabulate(bench: Bench, values: Floats) -> Iterator[pd.DataFrame]:
    def resolution(graphs: Floats) -> Floats:
        slope = np.gradient(pooled_mean(graphs), bench.p, axis=0)
        return pooled_deviation(graphs) / np.abs(slope * bench.p[:, None])

    figures = {"mean": pooled_mean, "standard deviation": pooled_deviation, "resolution": resolution}
    for quantity, figure in figures.items():
        yield estimated(quantity, figure, values, p=bench.p, series=bench.statistics)


def charts(table: pd.DataFrame, settings: Settings) -> Iterator[Chart]:
    for name in names(table, "mean"):
        mean, deviation = (pick(table, quantity, series=name) for quantity in ("mean", "standard deviation"))
        sides = [
            mean.assign(series=label, value=mean.value + sign * deviation.value.to_numpy(), groups=np.nan)
            for label, sign in (("mean + SD", 1), ("mean − SD", -1))
        ]
        rows = pd.concat([mean.assign(series="mean"), *sides])
        yield Chart(
            f"The {name} against p",
            "Its mean and spread over all neurons.",
            rows,
            _LABELS.get(name, name),
            log="",
        )
    caption = "The spread over neurons, divided by how fast the mean changes with p. Lower is better."
    yield Chart(
        "What one neuron says about p", caption, pick(table, "resolution"), "Uncertainty ÷ p", log="xy"
    )


def claims(table: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    for name in names(table, "mean"):
        resolution = pick(table, "resolution", series=name)
        found = (
            f"Its mean runs from {span(pick(table, 'mean', series=name), '.3g')}. "
            "One neuron fixes p to within "
            f"{span(resolution, '.0%')}; we ask for under {_USEFUL_RESOLUTION:.0%} at every p."
        )
        claim = f"The {name} is sensitive to p and varies little between neurons."
        yield Claim(claim, found, judge(resolution, high=_USEFUL_RESOLUTION))


STUDY = Study(
    "sensitivity",
    "Sensitivity",
    "The mean and spread of each statistic against p (the paper's figures 18 and 19).",
    (VALUES,),
    tabulate,
    charts,
    claims,
)
