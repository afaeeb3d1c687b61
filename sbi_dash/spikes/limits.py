"""How much input is accepted. Each limit is checked before the memory is taken."""

from sbi_dash.caps import cap, how_to_raise
from sbi_dash.errors import InputError

_DEFAULTS = {
    "spikes": 100_000_000,
    "units": 20_000,
    "files": 20_000,
    "bytes of data": 2_000_000_000,
    "table cells": 300_000_000,
    "workbook cells": 20_000_000,
    "characters in a line": 50_000_000,
    "spike pairs": 2_000_000_000,
}
LIMITS = {what: int(cap(what, default)) for what, default in _DEFAULTS.items()}
MAX_SECONDS = 365 * 86400


def check_limit(
    what: str, amount: int, cure: str = "Save a part of the recording, with its spike times only."
) -> None:
    if amount > LIMITS[what]:
        raise InputError(
            f"There are at least {amount:,} {what}; the limit is {LIMITS[what]:,}. "
            f"{cure} {how_to_raise(what)}"
        )
