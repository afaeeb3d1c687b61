"""The keys of a link, and how values are spelt. Every later release must read these: only ever add."""

from __future__ import annotations

import math
from typing import Any

import param

from sbi_dash.errors import InputError
from sbi_dash.ui.typed_numbers import parse_number

NETWORK = ("n", "p", "w", "v0", "baseline", "decay", "phi", "midpoint", "steepness", "reciprocal")
ASSUMED = {f"assumed_{name}": name for name in NETWORK if name != "p"}
KEYS = (
    *("tab", *NETWORK, "T", "seed", "data", "edited"),
    *("neuron", "view"),
    *("source", "s", "draw", "method", "level", "unknown_w", "confirmed", *ASSUMED),
    *("precision", "plan_level"),
    *("study", "study_size", "study_s"),
    *("step", "puzzle"),
)
"""Listed here, since a tab that is not yet built cannot vouch for its own."""

MAX_CHARACTERS = 200


def write_value(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def read_value(text: str, parameter: Any) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"It is over {MAX_CHARACTERS} characters long.")
    if isinstance(parameter, param.Boolean):
        return choose(text, [True, False])
    if isinstance(parameter, param.Selector):
        return choose(text, [option for option in parameter.objects if option is not None])
    if isinstance(parameter, param.Number):
        return parse_number(text, parameter)
    if isinstance(parameter, param.String):
        return text
    raise TypeError(f"A link cannot hold a {type(parameter).__name__}.")


def choose(text: str, options: list[Any]) -> Any:
    spelt = {write_value(option): option for option in options}
    if text not in spelt:
        raise InputError(f"Choose from {', '.join(spelt)}.")
    return spelt[text]


def read_numbers(text: str, count: int) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise InputError(f"Enter {count} numbers with commas between.")
    return numbers
