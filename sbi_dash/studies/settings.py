"""What fixes a study's result."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from typing import Any

from sbi_dash.errors import InputError, whole_number
from sbi_dash.inference import wording
from sbi_dash.model.parameters import Model

QUICK: dict[str, Any] = {"points": 6, "graphs": 8}
BOUNDS = {
    "steps": (1000, 10**7),
    "s": (2, 50),
    "seed": (0, 2**32 - 1),
    "points": (3, 96),
    "graphs": (3, 1000),
}
_FEWEST_NEURONS = 50


@dataclass(frozen=True, eq=False)
class Settings:
    """`graphs` networks are simulated at each of `points` values of p. The model's own p is not used.

    `s` is the number of observed neurons wherever a study does not vary it.
    """

    model: Model = field(default_factory=Model)
    steps: int = 10**6
    s: int = 10
    seed: int = 1
    points: int = 10
    graphs: int = 50

    def __post_init__(self) -> None:
        for name, (low, high) in BOUNDS.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), low, high))
        if self.model.n < _FEWEST_NEURONS:
            raise InputError(f"A study needs a network of at least n = {_FEWEST_NEURONS} neurons.")
        if not self.model.reciprocal:
            raise InputError("Keep the reciprocal connections: the wrong-models study removes them itself.")
        object.__setattr__(self, "model", self.model.replace(p=Model.p))

    @classmethod
    def sized(cls, quick: bool, **settings: Any) -> Settings:
        if unknown := settings.keys() - {own.name for own in fields(cls)}:
            raise InputError(
                f"A study has no setting {min(unknown)}. Give the network's as model=Model(...)."
            )
        return cls(**(QUICK if quick else {}) | settings)

    def to_json(self) -> str:
        plain = {own.name: getattr(self, own.name) for own in fields(self)}
        return json.dumps(plain | {"model": self.model.settings()})

    @classmethod
    def from_json(cls, text: str) -> Settings:
        plain = json.loads(text)
        return cls(**plain | {"model": Model(**plain["model"])})

    def __str__(self) -> str:
        run = f"T = {self.steps:,} steps, s = {self.s}, seed {self.seed}"
        return f"{run}, {wording.assumptions(self.model, True)}"
