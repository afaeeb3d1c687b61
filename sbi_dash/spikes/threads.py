"""A kernel over every train, in threads if the trains are long."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")
_WORTH_THREADS = 5_000_000
_THREADS = 4


def for_each(work: Callable[[int], Result], trains: Sequence[Sized]) -> list[Result]:
    """`work(index)` for each train, in order."""
    if sum(map(len, trains)) < _WORTH_THREADS:
        return list(map(work, range(len(trains))))
    shares = np.array_split(np.arange(len(trains)), _THREADS)
    with ThreadPoolExecutor(_THREADS) as pool:
        done = pool.map(lambda share: list(map(work, share.tolist())), shares)
        return [result for results in done for result in results]
