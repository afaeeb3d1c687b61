"""Which table serves which model and data."""

from __future__ import annotations

from typing import Any

from sbi_dash.inference.tables.grid import HIGHEST_RATE
from sbi_dash.inference.tables.spec import Kind, Settings, TableSpec, settings_of
from sbi_dash.model.parameters import Model

WEIGHTS = (0.0018, 0.0025, 0.0035, 0.005, 0.007, 0.01, 0.014, 0.02, 0.028, 0.04, 0.056)
"""The values of w whose tables together serve when w is unknown."""

_SMALL_NETWORK_WEIGHTS = (0.08, 0.11, 0.16, 0.22)  # With few inputs, weights are usually larger.
_SEED = 2604
_PAPER = settings_of(Model())

SHIPPED = (
    TableSpec("paper", _PAPER, graphs=50, steps=10**6, seed=_SEED, exact_density=False),
    *(
        TableSpec(
            "default",
            settings_of(Model(w=w)),
            graphs=12 if w == Model.w else 3,
            steps=10**6,
            seed=_SEED,
            nodes=40 if w == Model.w else 24,
            rates=(0.0, HIGHEST_RATE),
        )
        for w in WEIGHTS
    ),
)

# Slowest mean rate of the data (per step); then the table's span of rates, steps, nodes and neurons a node.
# Slow networks need long runs to gather spikes, so their tables are narrower.
_BANDS = (
    (0.007, (0.002, HIGHEST_RATE), 80_000, 20, 3000),
    (0.0007, (0.0002, 0.03), 300_000, 14, 2000),
    (0.0, (0.00002, 0.003), 1_000_000, 12, 2000),
)


def weights_for(n: int) -> tuple[float, ...]:
    return WEIGHTS + _SMALL_NETWORK_WEIGHTS if n < 300 else WEIGHTS


def spec_for(kind: Kind, model: Model, mean_rate: float, **changes: Any) -> TableSpec:
    """The shipped table with exactly the model's settings, or else a quick one that suits the data."""
    if model.phi != "sigmoid":
        changes |= {"midpoint": Model.midpoint, "steepness": Model.steepness}
    # With neither a leak nor a threshold, every start leads to the same activity.
    if kind == "default" and model.decay == 1 and model.baseline >= 0:
        changes |= {"v0": Model.v0}
    settings = settings_of(model, **changes)
    shipped = (spec for spec in SHIPPED if (spec.kind, spec.settings) == (kind, settings))
    return next(shipped, None) or quick_spec(kind, settings, mean_rate)


def quick_spec(kind: Kind, settings: Settings, mean_rate: float) -> TableSpec:
    n = dict(settings)["n"]
    _, rates, steps, nodes, neurons = next((band for band in _BANDS if mean_rate >= band[0]), _BANDS[-1])
    graphs = min(max(neurons // n, 2), 40)
    # A large network averages over more neurons, and a small one over more graphs: both can run shorter.
    steps = int(steps * max(min(1000 / n, n / 300, 1), 0.25))
    if kind == "paper":
        return TableSpec(kind, settings, graphs, steps // 4)
    return TableSpec(kind, settings, graphs, steps, nodes=nodes, rates=rates)
