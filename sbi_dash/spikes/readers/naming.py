"""Units that several columns name together, as a channel and a unit on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers.grouping import encoded
from sbi_dash.spikes.wording import counted, shortened

Key = tuple[str, ...]


def joint_keys(columns: Sequence[tuple[Sequence[str], NDArray[Any]]]) -> tuple[list[Key], NDArray[Any]]:
    """From each column's distinct values and codes, the combinations that occur and their codes."""
    (values, codes), *rest = columns
    keys: list[Key] = [(value,) for value in values]
    for values, others in rest:
        pairs, codes = encoded(codes.astype(np.int64) * len(values) + others)
        keys = [(*keys[pair // len(values)], values[pair % len(values)]) for pair in pairs.tolist()]
    return keys, codes


def check_first_suffices(keys: list[Key], titles: list[str]) -> None:
    """A channel beside the unit may be part of its name, or a detail of each spike. A well may end a key."""
    if len({(key[0], *key[len(titles) :]) for key in keys}) == len(keys):
        return
    choices = [Choice("+".join(reversed(titles)), counted(len(keys), "unit"))]
    choices += [Choice(t, counted(len({key[i] for key in keys}), "unit")) for i, t in enumerate(titles)]
    problem = f"The same {shortened(titles[0])} occurs with more than one {shortened(titles[1])}."
    raise Question(f"{problem} Which columns name a unit?", "unit_column", choices)
