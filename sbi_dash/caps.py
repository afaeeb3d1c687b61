"""Limits that whoever runs the program can change, through the environment."""

import math
import os

from sbi_dash.errors import InputError


def variable_of(what: str) -> str:
    return "SBI_DASH_MAX_" + what.upper().replace(" ", "_")


def cap(what: str, default: float) -> float:
    text = os.environ.get(variable_of(what), default)
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{variable_of(what)} must be a positive number, not {text!r}.")


def how_to_raise(what: str) -> str:
    return f"Whoever runs sbi-dash can raise {variable_of(what)}."
