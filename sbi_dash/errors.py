"""The one exception that users are meant to see, and a check that raises it."""

import math
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message is plain text that names the cause and the cure."""


def whole_number(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Also from a float such as 1e6."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not (whole and low <= int(value) <= high):
        span = f"from {low:,} to {high:,.10g}" if high < math.inf else f"of at least {low:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value}.")
    return int(value)
