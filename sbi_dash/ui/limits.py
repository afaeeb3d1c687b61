"""What one visitor may ask of the server."""

from __future__ import annotations

import math
import os

from sbi_dash.errors import InputError
from sbi_dash.model.cost import affordable_steps, simulation_seconds
from sbi_dash.model.parameters import Model
from sbi_dash.spikes.wording import duration

CAP_VARIABLE = "SBI_DASH_MAX_SECONDS"


def max_seconds() -> float:
    """The most computing time that one request may be expected to take."""
    text = os.environ.get(CAP_VARIABLE, "60")
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"The server's {CAP_VARIABLE} must be a positive number of seconds, not {text!r}.")


def max_batch_seconds() -> float:
    """The same for a table or a study, whose cost the visitor has seen and accepted."""
    return 10 * max_seconds()


def check_cost(model: Model, steps: int) -> None:
    """Refuse a simulation that is over the cap, and say what would be under it."""
    seconds, cap = simulation_seconds(model, steps), max_seconds()
    if seconds > cap:
        most = affordable_steps(model, cap)
        cure = f"Lower T to {round_down(most):,}, or lower n." if most >= 10 else "Lower n."
        cost = f"{round_down(seconds):,} s" if seconds >= 10 else f"{seconds:.2g} s"
        raise InputError(f"This would take about {cost}, and the server allows {duration(cap)}. {cure}")


def round_down(value: float) -> int:
    """To two significant digits."""
    unit = 10 ** max(0, math.floor(math.log10(max(value, 1))) - 1)
    return int(value // unit * unit)
