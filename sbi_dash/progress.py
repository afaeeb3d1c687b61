"""How long computations report progress and get cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called between chunks of work with the fraction done. Whatever it raises stops the work."""


def ignore_progress(fraction: float) -> None:
    """The default `Progress`."""
