"""Finding the spikes among the nested variables of a MATLAB or NumPy file."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sbi_dash.errors import InputError
from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers.candidates import Candidate, candidates_in
from sbi_dash.spikes.readers.options import Options
from sbi_dash.spikes.readers.trains import Trains
from sbi_dash.spikes.readers.vocabulary import is_time_name, is_trial_name, time_unit_of
from sbi_dash.spikes.wording import listed

_RATE = re.compile(r"fs|sr|sampl(e|ing)_?(rate|freq|frequency)(_?hz)?", re.IGNORECASE)
_UNIT = re.compile(r"time_?units?", re.IGNORECASE)


def read_variables(variables: Mapping[str, Any], options: Options) -> Trains:
    structs = dict(_structs(variables, ""))
    found = [candidate for path, fields in structs.items() for candidate in candidates_in(path, fields)]
    if not found:
        raise InputError(f"No variable holds spike times. The variables are: {listed(variables) or 'none'}.")
    chosen = _choose(found, options.variable)
    trains = chosen.read(options)
    trains.how = f"{trains.how} (variable {chosen.name})"
    if is_time_name(chosen.field) or chosen.field.endswith("_ms"):
        trains.time_unit = trains.time_unit or time_unit_of(chosen.field)
    for fields in (structs[chosen.struct], structs[""]):
        for name, value in fields.items():
            if _RATE.fullmatch(name) and (rate := _scalar(value, "iuf")):
                trains.sampling_rate = trains.sampling_rate or float(rate)
            if _UNIT.fullmatch(name) and (unit := _scalar(value, "U")):
                trains.time_unit = trains.time_unit or time_unit_of(unit)
    return trains


def _structs(fields: Mapping[str, Any], path: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Every set of named values, with its dotted path. A list of structs becomes a struct of lists."""
    yield path, fields
    if units := _struct_per_unit(fields):
        yield f"{path}*.", units
    for name, value in fields.items():
        if isinstance(value, np.ndarray) and value.dtype.names:
            value = {column: value[column] for column in value.dtype.names}
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            value = {key: [item.get(key) for item in value] for key in value[0]}
        if isinstance(value, dict):
            yield from _structs(value, f"{path}{name}.")


def _struct_per_unit(fields: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Spike2 saves Ch1.times, Ch2.times and so on: numbered structs, as one struct of lists."""
    structs = {
        name: value
        for name, value in fields.items()
        if isinstance(value, dict) and not is_trial_name(name.rstrip(string.digits))
    }
    field = next((key for value in structs.values() for key in value if is_time_name(key)), "")
    names = [name for name, value in structs.items() if field in value]
    if len(names) < 2 or len({re.sub(r"\d+", "0", name) for name in names}) > 1:
        return {}
    return {field: [structs[name][field] for name in names], "name": names}


def _choose(found: list[Candidate], variable: str | None) -> Candidate:
    found = sorted(found, key=lambda candidate: (_rank(candidate), candidate.name), reverse=True)
    if variable is None:
        matches = [candidate for candidate in found if _rank(candidate) == _rank(found[0])]
        best = found[0]
        # A lone train, or a variable that is named less aptly than another, wins only if the user says so.
        matches += [
            c for c in found if c.population and (not best.population or _aptness(c) > _aptness(best))
        ]
        problem = "Several variables could hold the spikes."
    else:
        matches = [candidate for candidate in found if candidate.name == variable]
        problem = f"There is no variable {variable} with spike times."
    if len(matches) == 1:
        return matches[0]
    raise Question(problem, "variable", [Choice(candidate.name, candidate.summary) for candidate in found])


def _rank(candidate: Candidate) -> tuple[bool, bool, int]:
    """Rising times count most, then whole populations, then a name that speaks of spike times."""
    return candidate.plausible, candidate.population, _aptness(candidate)


def _aptness(candidate: Candidate) -> int:
    about_spikes = bool(re.search(r"(?i)spik|spk|unit|raster|neuron", candidate.name))
    return 3 * about_spikes + is_time_name(candidate.field) + ("time" in candidate.field.lower())


def _scalar(value: Any, kinds: str) -> Any:
    if isinstance(value, list | dict):
        return None
    array = np.asarray(value)
    return array.item() if array.size == 1 and array.dtype.kind in kinds else None
