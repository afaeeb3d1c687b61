"""The style sheets and scripts in sbi_dash/data."""

from functools import cache
from importlib.resources import files


@cache
def asset(name: str) -> str:
    """As text, since `panel serve` serves no folder unasked and a report must hold all that it needs."""
    return (files("sbi_dash") / "data" / name).read_text(encoding="utf-8")
