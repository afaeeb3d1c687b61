"""From a file's own unit of time to seconds. The unit is stated or asked for, never guessed."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import MAX_SECONDS
from sbi_dash.spikes.questions import Choice, Question, option_names
from sbi_dash.spikes.readers.grid import is_whole
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.wording import duration, listed

UNIT_NAMES = {
    "s": "seconds",
    "ms": "milliseconds",
    "us": "microseconds",
    "samples": "samples",
    "ns": "nanoseconds",
    "min": "minutes",
}
_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9, "min": 1 / 60}
_USUAL_SAMPLING_RATES = (10_000, 20_000, 25_000, 30_000, 40_000)
_SUSPICIOUSLY_LONG = 86400


def ticks_per_second(
    parts: Sequence[Trains], time_unit: str | None, sampling_rate: float | None, bin_width: float
) -> tuple[list[float], list[str]]:
    """What to divide each source's times by, and notes that say why."""
    if time_unit is not None and time_unit not in UNIT_NAMES:
        raise unit_question(parts, sampling_rate, f"{time_unit!r} is not a time unit.")
    if sampling_rate is not None and not 0 < sampling_rate < math.inf:
        raise InputError(f"{option_names('sampling_rate')} must be positive, not {sampling_rate:g}.")
    unstated = [part for part in parts if part.time_unit is None and part.spikes]
    if unstated and time_unit is None:
        raise unit_question(unstated, sampling_rate, "The time unit is not stated.")
    scales, notes = [], []
    for part in parts:
        # An answer about some files must not overrule what the others state.
        unit = (part.time_unit or time_unit) if unstated else (time_unit or part.time_unit)
        if part.time_unit == "bins":
            scale, note = 1 / bin_width, f"The matrix holds bins, not times: each is {bin_width * 1000:g} ms."
        elif unit is None:
            scale, note = 1.0, ""
        else:
            scale, note = _scale(part, unit, sampling_rate)
        scales.append(scale)
        notes += [note, _check_span(part, scale, sampling_rate)]
    return scales, [note for note in dict.fromkeys(notes) if note]


def _scale(part: Trains, unit: str, sampling_rate: float | None) -> tuple[float, str]:
    origin = "as the file states" if unit == part.time_unit else "as you chose"
    if part.time_unit not in (None, unit):
        origin += f", although the file states {UNIT_NAMES[str(part.time_unit)]}"
    if unit != "samples":
        unused = " The sampling rate is not used." if sampling_rate else ""
        return _PER_SECOND[unit], f"Times are in {UNIT_NAMES[unit]}, {origin}.{unused}"
    rate = sampling_rate or part.sampling_rate
    if rate is None or not 0 < rate < math.inf:
        raise rate_question(part, "Times are in samples, and the sampling rate in Hz is not stated.")
    overruled = "" if part.sampling_rate in (None, rate) else f" (the file has {part.sampling_rate:g} Hz)"
    return rate, f"Times are in samples, {origin}, at {rate:g} Hz{overruled}."


def _check_span(part: Trains, scale: float, sampling_rate: float | None) -> str:
    seconds = _span([part]) / scale
    problem = f"Read this way the recording lasts {duration(seconds)}"
    if seconds > MAX_SECONDS:
        if scale in (sampling_rate, part.sampling_rate):
            raise rate_question(part, f"{problem}; the limit is a year.")
        raise unit_question([part], sampling_rate, f"{problem}; the limit is a year.")
    if seconds < _SUSPICIOUSLY_LONG:
        return ""
    whole = all(is_whole(unit.times[:1000]) for unit in part.units) and part.time_unit != "samples"
    doubt = ", and all times are whole numbers: they look like samples" if whole else ""
    return f"{problem}{doubt}. If that is wrong, choose another time unit."


def unit_question(parts: Sequence[Trains], sampling_rate: float | None, problem: str) -> Question:
    rate = sampling_rate or parts[0].sampling_rate
    # Whole nanoseconds would last for days as microseconds.
    rare = {parts[0].time_unit, "ns" if _span(parts) > _SUSPICIOUSLY_LONG * 1e6 else None}
    offered = [unit for unit in _PER_SECOND if unit in ("s", "ms", "us", *rare)]
    choices = [Choice(unit, _implied(parts, _PER_SECOND[unit])) for unit in offered]
    if rate:
        choices.append(Choice("samples", f"at {rate:g} Hz, {_implied(parts, rate)}"))
    else:
        choices.append(Choice("samples", f"needs the sampling rate; at 30000 Hz, {_implied(parts, 30_000)}"))
    return Question(f"{listed((part.source for part in parts), 3)}: {problem}", "time_unit", choices)


def rate_question(part: Trains, problem: str) -> Question:
    choices = [Choice(rate, _implied([part], rate)) for rate in _USUAL_SAMPLING_RATES]
    return Question(f"{part.source}: {problem}", "sampling_rate", choices)


def _implied(parts: Sequence[Trains], scale: float) -> str:
    seconds = _span(parts) / scale
    if not seconds:
        return "all spikes are at one moment"
    median = np.median([len(unit.times) for part in parts for unit in part.units]) / seconds
    return f"it lasts {duration(seconds)}, with a median rate of {float(f'{median:.3g}'):g} Hz"


def _span(parts: Sequence[Trains]) -> float:
    ends = [unit.times[[0, -1]] for part in parts for unit in part.units if len(unit.times)]
    times = np.concatenate([*ends, *(np.ravel(part.epochs) for part in parts)])
    times = times[np.isfinite(times)]
    return float(times.max()) - float(times.min()) if len(times) else 0.0
