"""How long computations report progress and get cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called between chunks of work with the fraction done. Whatever it raises stops the work."""


def ignore_progress(fraction: float) -> None:
    """The default `Progress`."""


def part_of(progress: Progress, index: int, parts: int) -> Progress:
    """For one of several equal parts of a job, counted from 0."""
    return lambda fraction: progress((index + fraction) / parts)
