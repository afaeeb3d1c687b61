"""What is asked of a recording, and which tables answer it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sbi_dash.cached import cached_property
from sbi_dash.errors import InputError
from sbi_dash.inference.curve import check_level
from sbi_dash.inference.features import Features
from sbi_dash.inference.methods import DEFAULT, METHODS
from sbi_dash.inference.reference import Reference, reference_at
from sbi_dash.inference.tables.build import build_seconds
from sbi_dash.inference.tables.catalogue import spec_for, weights_for
from sbi_dash.inference.tables.grid import NoUsableRange
from sbi_dash.inference.tables.spec import TableSpec
from sbi_dash.inference.tables.store import get_table, needs_building
from sbi_dash.model.parameters import Model
from sbi_dash.progress import Progress, part_of
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import Sample


@dataclass(frozen=True, eq=False)
class Question:
    """`model` holds the assumptions. Its p is not used, nor its w unless `w_known`."""

    data: Recording | Sample
    model: Model
    w_known: bool
    method: str
    level: float

    @classmethod
    def ask(
        cls,
        data: Recording | Sample,
        *,
        method: str | None,
        level: float,
        n: int = Model.n,
        w: float | None = Model.w,
        **variant: Any,
    ) -> Question:
        """Check the arguments of `infer`."""
        if not isinstance(data, Recording | Sample):
            raise TypeError(f"Expected a Recording, such as run.recording, not a {type(data).__name__}.")
        method = DEFAULT if method is None else method
        model = Model(n=n, w=Model.w if w is None else w, p=0, **variant)
        if method not in METHODS:
            raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
        if w is None and method != DEFAULT:
            raise InputError("The paper's methods need a known w. Give w (--w), or use the default method.")
        check_level(level)
        if not data.names:
            raise InputError("The recording has no selected units.")
        if len(data.names) > n:
            raise InputError(f"{len(data.names):,} units cannot come from a network of {n:,}. Raise n (--n).")
        if not data.settled_statistics.steps:
            raise InputError("The recording covers no time. Check its start and stop (--start, --stop).")
        return cls(data, model, w is not None, method, level)

    @cached_property
    def features(self) -> Features:
        return Features.of(self.data.settled_statistics)

    @property
    def steps(self) -> int:
        """After the start-up."""
        return self.data.settled_statistics.steps

    @cached_property
    def default_spec(self) -> TableSpec:
        return spec_for("default", self.model, self._mean_rate)

    @cached_property
    def paper_spec(self) -> TableSpec:
        return spec_for("paper", self.model, self._mean_rate)

    @cached_property
    def weight_specs(self) -> dict[float, TableSpec]:
        return {w: spec_for("default", self.model, self._mean_rate, w=w) for w in weights_for(self.model.n)}

    @property
    def specs(self) -> list[TableSpec]:
        if not self.w_known:
            return list(self.weight_specs.values())
        return [self.default_spec] if self.method == DEFAULT else [self.default_spec, self.paper_spec]

    def seconds_to_build(self) -> float:
        """Roughly how long the missing tables will take; 0 when all are at hand."""
        return seconds_to_build(self.specs)

    @property
    def w_is_tabulated(self) -> bool:
        return min(self.weight_specs) <= self.model.w <= max(self.weight_specs)

    @property
    def lacks_weight_tables(self) -> bool:
        """Whether building more tables would give the interval with w unknown."""
        return self.w_is_tabulated and any(map(needs_building, self.weight_specs.values()))

    def weight_references(self, progress: Progress) -> dict[float, Reference]:
        """For each w at which the model has a usable range of p."""
        references = {}
        for done, (w, spec) in enumerate(self.weight_specs.items()):
            with suppress(NoUsableRange):
                references[w] = reference_at(
                    get_table(spec, part_of(progress, done, len(self.weight_specs))), self.steps
                )
        if not references:
            raise NoUsableRange(self.default_spec)
        return references

    @cached_property
    def _mean_rate(self) -> float:
        return float(self.data.settled_statistics.rates.mean())


def seconds_to_build(specs: Iterable[TableSpec]) -> float:
    return sum(build_seconds(spec) for spec in specs if needs_building(spec))
