"""The lesson's simulations. Seeds fix them all, so a class shares one copy of each."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from sbi_dash.inference.curve import Curve
from sbi_dash.inference.infer import infer
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.spikes.statistics import Sample

Function = TypeVar("Function", bound=Callable[..., Any])

TRUE_P = 0.03
STEPS = 5000
BATCH, BATCH_STEPS = 100, 2000
PAPER_METHOD, GRID_ENDS = "rate-gaussian", (0.005, 0.1)


def shared(results: int) -> Callable[[Function], Function]:
    """Keep the latest results. Visitors who ask for one that is under way wait for it."""
    decorator: Any = cached(LRUCache(results), condition=threading.Condition())
    return decorator


def measured(p: float, steps: int, seed: int) -> Sample:
    """All neurons of the paper's network. They are exchangeable, so the first s are a random sample."""
    return simulate(Model(p=p), steps=steps, seed=seed, record=0).sample()


@shared(64)
def network(p: float, seed: int) -> Sample:
    return measured(p, STEPS, seed)


@shared(3)
def _batch(number: int) -> list[Sample]:
    return [measured(TRUE_P, BATCH_STEPS, BATCH * (number + 1) + index) for index in range(BATCH)]


@shared(24)
def batch_curves(number: int, s: int, method: str) -> list[Curve]:
    """Log-likelihoods of independent experiments: no two share a graph or a spike."""
    return [infer(sample[:s], method=method).curve for sample in _batch(number)]
