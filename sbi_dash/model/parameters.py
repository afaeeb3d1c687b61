"""The model's settings, with their bounds and help text."""

from __future__ import annotations

from typing import Any

import param

from sbi_dash.errors import InputError

MAX_NEURONS = 50_000
PHI = ("linear", "saturating", "sigmoid")


class Model(param.Parameterized):
    """A Galves-Löcherbach network on a directed Erdős–Rényi graph. The defaults are the paper's.

    In each step a neuron fires (X = 1) with probability φ(V), then V' = (1 − X)(decay·V + w·inputs).
    """

    n = param.Integer(1000, bounds=(2, MAX_NEURONS), label="Neurons n", doc="Neurons in the whole network.")
    w = param.Number(
        0.01,
        bounds=(0, 1000),
        label="Synaptic weight w",
        doc="What one spike adds to the potential of each neuron that it reaches.",
    )
    p = param.Number(
        0.05,
        bounds=(0, 1),
        label="Connection probability p",
        doc="The chance that one neuron connects to another, for each ordered pair.",
    )
    v0 = param.Number(0.01, bounds=(0, 1000), label="Initial potential v₀", doc="Every potential at step 0.")
    baseline = param.Number(
        0.0,
        bounds=(-1, 1),
        label="Baseline",
        doc="Added to the potential inside φ. Above 0, neurons also fire without input.",
    )
    decay = param.Number(
        1.0,
        bounds=(0, 1),
        label="Decay",
        doc="The share of the potential that is kept at each step. At 1 nothing leaks.",
    )
    phi: Any = param.Selector(
        objects=list(PHI),
        label="Firing function φ",
        doc="With x = baseline + V: linear is x clipped to [0, 1], saturating is x / (1 + x), "
        "and sigmoid is 1 / (1 + exp(−steepness·(x − midpoint))).",
    )
    midpoint = param.Number(
        0.5, bounds=(0, 1000), label="Sigmoid midpoint", doc="The x at which the sigmoid φ is one half."
    )
    steepness = param.Number(
        10.0, bounds=(0, 1e6), label="Sigmoid steepness", doc="How sharply the sigmoid φ rises."
    )
    reciprocal = param.Boolean(
        True,
        label="Keep reciprocal connections",
        doc="If not, one of the two connections of each reciprocal pair is removed at random.",
    )

    def __init__(self, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValueError as error:
            raise InputError(str(error)) from None

    def settings(self) -> dict[str, Any]:
        """Plain Python values, from which `Model(**settings)` makes an equal model."""
        names = [name for name in self.param if name != "name"]
        return {name: type(Model.param[name].default)(getattr(self, name)) for name in names}

    def replace(self, **changes: Any) -> Model:
        return Model(**self.settings() | changes)

    def variant(self) -> dict[str, Any]:
        """The settings other than n, w and p that differ from the paper's."""
        changed = self.settings().items() - Model().settings().items()
        return {name: value for name, value in sorted(changed) if name not in ("n", "w", "p")}

    def __repr__(self) -> str:
        shown = {"n": self.n, "w": self.w, "p": self.p} | self.variant()
        return f"Model({', '.join(f'{name}={value!r}' for name, value in shown.items())})"

    __str__ = __repr__
