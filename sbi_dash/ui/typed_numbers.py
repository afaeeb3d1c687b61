"""Numbers as people type them, in a box or a link."""

from __future__ import annotations

import math
import re
from typing import Any

import param

from sbi_dash.errors import InputError

_LARGEST = 2**53  # Beyond this a float skips whole numbers.


def parse_number(text: str, parameter: Any) -> float:
    """Read 0.05, 0,05, 1e6 or 100,000 as a value that the parameter accepts."""
    whole = isinstance(parameter, param.Integer)
    text = re.sub(r"\s", "", text).replace("−", "-")
    grouped = whole and re.fullmatch(r"-?\d{1,3}(,\d{3})+", text)
    try:
        value = float(text.replace(",", "" if grouped else "."))
    except ValueError:
        value = math.nan
    ends = zip(parameter.bounds or (None, None), (-_LARGEST, _LARGEST), strict=True)
    low, high = (widest if end is None else end for end, widest in ends)
    has_low, has_high = parameter.inclusive_bounds
    inside = (low <= value if has_low else low < value) and (value <= high if has_high else value < high)
    if not inside or (whole and not value.is_integer()):
        words = "from {} to {}" if has_low and has_high else "between {} and {}"
        limits = words.format(f"{low:,.10g}", f"{high:,.10g}")
        raise InputError(f"Enter a {'whole number' if whole else 'number'} {limits}.")
    return int(value) if whole else value
