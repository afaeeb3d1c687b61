"""What a table is made from, and the simulations that it stands on."""

from __future__ import annotations

import hashlib
import json
import math
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sbi_dash.cached import cached_property
from sbi_dash.errors import whole_number
from sbi_dash.model.measure import measure
from sbi_dash.model.network import Network, draw_graph
from sbi_dash.model.parameters import Model
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.statistics import TrainStatistics, warm_up_steps

FORMAT_VERSION = 1
PAPER_GRID = np.arange(5, 101) / 1000
SHORTEST = 500
"""No table describes fewer steps."""

_BOUNDS = {"graphs": (2, math.inf), "steps": (2 * SHORTEST, 10**7), "seed": (0, math.inf)}

Kind = Literal["paper", "default"]
Settings = tuple[tuple[str, Any], ...]

# Last word of every table's seeds, so that no plain seed ever draws a graph that a table was built from.
_SEED_TAGS = {"paper": 0x7AB1E0, "default": 0x7AB1E1}


@dataclass(frozen=True)
class TableSpec:
    """Everything that fixes a table.

    Attributes
    ----------
    kind
        "paper": the paper's grid, measured from step 0. "default": for the default method and the model
        check, measured after the start-up on a grid that a pilot run chooses.
    settings
        The model's settings apart from p, as sorted pairs.
    exact_density
        Give each graph exactly the expected number of edges, which removes most Monte Carlo noise.
    nodes, rates
        For the default kind: how many values of p, and the mean rates per step that they should span.
    """

    kind: Kind
    settings: Settings
    graphs: int
    steps: int
    seed: int = 0
    exact_density: bool = True
    nodes: int = len(PAPER_GRID)
    rates: tuple[float, float] = (0.0, 1.0)

    def __post_init__(self) -> None:
        for name, (low, high) in _BOUNDS.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), low, high))

    def __str__(self) -> str:
        model = ", ".join(
            f"{name} = {value}"
            for name, value in ({"n": self.n, "w": self.w} | self.model().variant()).items()
        )
        return (
            f"{self.kind} table for {model} ({self.graphs} graphs × {self.steps:,} steps, seed {self.seed})"
        )

    @classmethod
    def from_json(cls, text: str) -> TableSpec:
        fields = json.loads(text)
        pairs = tuple((name, value) for name, value in fields["settings"])
        return cls(**fields | {"settings": pairs, "rates": tuple(fields["rates"])})

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @cached_property
    def key(self) -> str:
        """A file name that no other spec or format has."""
        digest = hashlib.sha256(f"{FORMAT_VERSION} {self.to_json()}".encode()).hexdigest()
        return f"{self.kind}-n{self.n}-w{self.w:g}-{digest[:12]}"

    @property
    def n(self) -> int:
        return dict(self.settings)["n"]

    @property
    def w(self) -> float:
        return dict(self.settings)["w"]

    def model(self, p: float = 0.0) -> Model:
        return Model(**dict(self.settings), p=p)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The values of T that the table describes: 500, 1000, 2000, 5000, … and `steps`."""
        series = np.outer(10 ** np.arange(2, 9), [5, 10, 20]).ravel()
        return np.r_[series[series * 2 <= self.steps], self.steps]


def settings_of(model: Model, **changes: Any) -> Settings:
    return tuple(sorted((name, value) for name, value in (model.settings() | changes).items() if name != "p"))


def simulate_graph(
    spec: TableSpec, node: int, p: float, graph: int, progress: Progress = ignore_progress
) -> list[TrainStatistics]:
    """All neurons' statistics on one of the table's graphs, at each of its lengths."""
    start = 0 if spec.kind == "paper" else warm_up_steps(spec.steps)
    windows = [(start, start + length) for length in spec.lengths.tolist()]
    return measure(table_network(spec, node, p, graph), windows, progress)


def table_network(spec: TableSpec, node: int, p: float, graph: int) -> Network:
    seed, model = (spec.seed, node, graph, _SEED_TAGS[spec.kind]), spec.model(p)
    return Network(model, draw_graph(model, seed, exact_density=spec.exact_density), seed)
