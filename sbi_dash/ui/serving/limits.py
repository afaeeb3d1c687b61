"""What one visitor may ask of the server."""

from __future__ import annotations

import math
from importlib import import_module
from typing import TYPE_CHECKING

from sbi_dash.caps import cap, how_to_raise, variable_of
from sbi_dash.errors import InputError
from sbi_dash.model.cost import affordable_steps, simulation_seconds
from sbi_dash.model.parameters import MAX_NEURONS, Model
from sbi_dash.parallel.cache import max_cache_bytes
from sbi_dash.spikes.wording import duration

if TYPE_CHECKING:
    from sbi_dash.spikes.recording import Recording

CAP_VARIABLE = variable_of("seconds")


def max_seconds() -> float:
    """The most computing time that one request may be expected to take."""
    return cap("seconds", 60)


def max_batch_seconds() -> float:
    """The same for a table or a study, whose cost the visitor has seen and accepted."""
    return 10 * max_seconds()


def max_neurons() -> int:
    """A visitor's graph takes n² / 8 bytes."""
    return int(cap("neurons", MAX_NEURONS))


def check_caps() -> None:
    """Tell the operator of a mistyped cap at the start, rather than a visitor later."""
    max_seconds(), max_neurons(), max_cache_bytes(), import_module("sbi_dash.spikes.limits")


def check_neurons(n: int) -> None:
    if n > (largest := max_neurons()):
        raise InputError(f"The server allows {largest:,} neurons. Lower n. {how_to_raise('neurons')}")


def check_cost(model: Model, steps: int, *, fixed_length: bool = False) -> None:
    """Refuse a simulation that is over the cap, and say what would be under it."""
    check_neurons(model.n)
    seconds, allowed = simulation_seconds(model, steps), max_seconds()
    if seconds > allowed:
        most = affordable_steps(model, allowed)
        cure = (
            f"Lower T to {round_down(most):,}, or lower n." if most >= 10 and not fixed_length else "Lower n."
        )
        cost = f"{round_down(seconds):,} s" if seconds >= 10 else f"{seconds:.2g} s"
        raise InputError(f"This would take about {cost}, and the server allows {duration(allowed)}. {cure}")


def reading_seconds(recording: Recording) -> float:
    """About how long it takes to go through every spike."""
    return sum(len(unit.times) for unit in recording.units) / 1e7


def round_down(value: float) -> int:
    """To two significant digits."""
    unit = 10 ** max(0, math.floor(math.log10(max(value, 1))) - 1)
    return int(value // unit * unit)
