"""How long a simulation will take, known before it starts and without importing Numba."""

from __future__ import annotations

import math

from sbi_dash.model.parameters import Model

_CACHE_BYTES = 3e7  # Rows of a graph beyond about this size come from main memory, several times slower.


def simulation_seconds(model: Model, steps: int) -> float:
    """Seconds on one core to draw the graph and run it: a guide, good to a factor of two or three."""
    pairs = model.n**2
    graph = pairs * (5e-10 + 4e-8 * min(model.p, 1 - model.p) + (0 if model.reciprocal else 3e-9))
    return 0.002 + graph + steps * step_seconds(model)


def measuring_seconds(model: Model, steps: int) -> float:
    """The same, with every neuron's intervals summed up on the way."""
    return 1.4 * simulation_seconds(model, steps)


def step_seconds(model: Model) -> float:
    """A step visits every neuron, then passes each spike on, by its row of the graph or by its list."""
    per_neuron = 7e-10 if model.phi == "sigmoid" else 3e-10
    per_spike = min(_row_seconds(model.n), _list_seconds(model.n, model.p))
    return 7e-8 + model.n * (per_neuron + _rough_rate(model) * per_spike)


def lists_are_faster(n: int, density: float) -> bool:
    """Whether to pass spikes on by lists of targets, instead of by rows of bits. The results are the same."""
    return _list_seconds(n, density) < _row_seconds(n)


def _row_seconds(n: int) -> float:
    row_bytes = 128 * math.ceil(n / 1024)
    return row_bytes * (1e-11 + 1.2e-10 * min(1, n * row_bytes / _CACHE_BYTES))


def _list_seconds(n: int, density: float) -> float:
    return 4e-9 + 3.5e-10 * n * density


def affordable_steps(model: Model, seconds: float) -> int:
    """The longest run that takes no more than `seconds`; 0 if the graph alone takes longer."""
    return max(0, int((seconds - simulation_seconds(model, 0)) / step_seconds(model)))


def _rough_rate(model: Model) -> float:
    """Spikes per neuron and step, from a curve through simulations of the paper's model."""
    if model.phi == "sigmoid":
        return 0.5
    drive = model.n * model.p * model.w
    return min(0.5, 0.64 * drive / (1 + 0.8 * drive) + max(model.baseline, 0))
