"""Counts, lists and durations as notes and messages spell them."""

from collections.abc import Iterable

_SPANS = (("years", 365 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    items = [shortened(name) for name in names]
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def shortened(text: str, most: int = 60) -> str:
    """Text from a file, cut to fit a message and without the control codes that a terminal obeys."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:most])
    return shown + ("…" if len(text) > most else "")


def duration(seconds: float, digits: int = 4) -> str:
    name, size = next((span for span in _SPANS if seconds >= 2 * span[1]), ("s", 1))
    return f"{float(f'{seconds / size:.{digits}g}'):g} {name}"


def about(seconds: float) -> str:
    """An expected computing time."""
    return f"about {duration(max(seconds, 1), 2)}"
