"""What the names of columns and variables say about their contents."""

from __future__ import annotations

import re

_TIME_UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], "s"),
    **dict.fromkeys(["ms", "msec", "msecs", "millisecond", "milliseconds"], "ms"),
    **dict.fromkeys(["us", "μs", "usec", "μsec", "microsecond", "microseconds"], "us"),
    **dict.fromkeys(["ns", "nsec", "nanoseconds"], "ns"),
    **dict.fromkeys(["min", "mins", "minutes"], "min"),
    **dict.fromkeys(["sample", "samples", "ticks", "step", "steps", "frame", "frames"], "samples"),
}
_TIME = {"t", "ts", "time", "times", "timestamp", "timestamps", "spiketime", "spiketimes", "spktimes"}
_FILLERS = {"spike", "spikes", "spk", "event", "peak", "in", "of", "stamp", "stamps"}
_NUMBERING = {"id", "ids", "index", "indices", "idx", "number", "no", "nr", "num", "name", "names"}
# In order of preference: a sorted unit, a recording site, and names that might mean anything.
_UNIT_WORDS = (
    {"unit", "neuron", "cell", "cluster", "clu", "sender", "gid", "node", "unitid", "neuronid", "clusterid"},
    {"channel", "chan", "ch", "electrode", "tetrode", "shank", "probe"},
    {"id", "uid", "i", "name", "label", "source"},
)
_LABELS = {"label", "kslabel", "ks label", "group", "quality"}
_NAMES_SEEN = 50
_TRIALS = {
    "trial",
    "sweep",
    "session",
    "repetition",
    "run",
    "segment",
    "recording",
    "animal",
    "mouse",
    "subject",
}
_QUANTITIES = {
    "rate",
    "hz",
    "frequency",
    "amplitude",
    "amp",
    "mv",
    "isi",
    "interval",
    "count",
    "depth",
    "snr",
}
_LETTER = re.compile(r"[^\W\d_]")


def words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def time_unit_of(name: str) -> str | None:
    """The unit in `time_ms`, `Time (s)` or `sample_index`."""
    stated = {_TIME_UNITS[word] for word in words(name) if word in _TIME_UNITS}
    return stated.pop() if len(stated) == 1 else None


def is_time_unit(cell: str) -> bool:
    return " ".join(words(cell)) in _TIME_UNITS


def is_time_name(name: str) -> bool:
    rest = set(words(name)) - _FILLERS - set(_TIME_UNITS)
    if time_unit_of(name) == "samples":
        rest -= _NUMBERING
    return rest <= _TIME and bool(rest or time_unit_of(name) not in (None, "min", "ns"))


def unit_name_rank(name: str) -> int | None:
    """0 for `cluster_id`, 1 for `Channel`, 2 for `id`, and None if it is no name for units."""
    stems = {word.removesuffix("s") for word in words(name) if word not in _FILLERS}
    numbering = {word.removesuffix("s") for word in _NUMBERING}
    for rank, known in enumerate(_UNIT_WORDS):
        if stems & known and stems <= known | numbering | _UNIT_WORDS[2]:
            return rank
    return None


def names_unit_and_time(row: list[str]) -> bool:
    names = list(filter(_LETTER.search, row[:_NAMES_SEEN]))
    return any(map(is_time_name, names)) and any(unit_name_rank(name) is not None for name in names)


def is_other_quantity(name: str) -> bool:
    return bool(_QUANTITIES & {word.removesuffix("s") for word in words(name)})


def is_label_name(name: str) -> bool:
    return " ".join(words(name)) in _LABELS


def is_trial_name(name: str) -> bool:
    rest = set(words(name)) - _NUMBERING
    return len(rest) == 1 and rest <= _TRIALS
