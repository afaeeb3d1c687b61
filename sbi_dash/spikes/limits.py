"""How much input is accepted. Each limit is checked before the memory is taken."""

from sbi_dash.errors import InputError

LIMITS = {
    "spikes": 100_000_000,
    "units": 20_000,
    "files": 20_000,
    "bytes of data": 2_000_000_000,
    "table cells": 300_000_000,
    "workbook cells": 20_000_000,
    "characters in a line": 50_000_000,
}
MAX_SECONDS = 365 * 86400


def check_limit(what: str, amount: int) -> None:
    if amount > LIMITS[what]:
        raise InputError(
            f"There are at least {amount:,} {what}; the limit is {LIMITS[what]:,}. "
            "Save a part of the recording, with its spike times only."
        )
