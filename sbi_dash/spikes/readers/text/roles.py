"""Whether a text table has a row per spike, and which column is which."""

from __future__ import annotations

from dataclasses import dataclass, field

from sbi_dash.errors import InputError
from sbi_dash.spikes.questions import Choice, Question
from sbi_dash.spikes.readers import vocabulary
from sbi_dash.spikes.readers.options import COLUMN_PROBLEMS, LAYOUTS, ONE_UNIT, Options, layout_question
from sbi_dash.spikes.readers.text.contents import id_column, is_clock, is_text_column
from sbi_dash.spikes.readers.text.dialect import Dialect
from sbi_dash.spikes.readers.text.header import Header
from sbi_dash.spikes.wording import listed, shortened

FACTS = ("observed_from_s", "observed_to_s", "bin_width_s")
_SPIKE_FLAGS = {"spike", "spikes", "spiked", "is_spike", "fired", "count", "spike_count"}
_MAX_COLUMNS = 200


@dataclass
class Roles:
    """Column numbers, from 0. `units` has the likeliest first; `chosen` if the user named them."""

    time: int
    units: list[int]
    chosen: bool = False
    label: int | None = None
    trial: int | None = None
    well: int | None = None
    facts: dict[str, int] = field(default_factory=dict)


def column_name(header: Header, column: int) -> str:
    names = header.names or []
    return names[column] if column < len(names) and names[column] else str(column + 1)


def find_roles(header: Header, dialect: Dialect, options: Options) -> Roles | None:
    """None if it is no list of spikes, or one that only the numbers in it can give away."""
    listed_layout = options.layout in ("unit-time", "time-unit")
    if (options.layout and not listed_layout and not options.chooses_columns) or header.width > _MAX_COLUMNS:
        return None
    names = dict(enumerate(header.names or []))
    # A column without a name, under a header, holds row numbers.
    used = [c for c in range(header.width) if names.get(c) or (header.cells(c) and not (names and c == 0))]
    texts = [column for column in used if is_text_column(header, dialect, column)]
    if not (listed_layout or options.chooses_columns) and _is_unit_name_over_times(header, dialect):
        return None
    if len(used) - len(texts) > 1:
        remarks = [c for c in texts if c != used[0] and _is_remark(header, c)]
        used, texts = ([c for c in columns if c not in remarks] for columns in (used, texts))
    if not (names or texts or listed_layout) and (ids := id_column(header, dialect, used)) is not None:
        texts = [ids]
    time = _time_column(header, used, texts, options)
    if time is None:
        return None
    others = [column for column in used if column != time]
    chosen = options.unit_column is not None or listed_layout
    if options.unit_column is None:
        units = _unit_columns(header, dialect, time, others, texts, listed_layout)
    else:
        units = _chosen_units(header, others, str(options.unit_column))
    if units is None:
        return None
    _check_rows_are_spikes(header, [column for column in others if column not in units])
    rest = {_plain(names[column]): column for column in others if column in names and column not in units}
    return Roles(
        time,
        units,
        chosen,
        label=next((column for name, column in rest.items() if vocabulary.is_label_name(name)), None),
        trial=next((column for name, column in rest.items() if vocabulary.is_trial_name(name)), None),
        well=rest.get("well"),
        facts={name: rest[name] for name in FACTS if name in rest},
    )


def _is_unit_name_over_times(header: Header, dialect: Dialect) -> bool:
    """A column called `neuron` or `i` with a different fraction in each row is a train, not ids."""
    names = header.names or []
    if any(vocabulary.is_time_name(name) and _spells_time(name) for name in names):
        return False
    columns = (header.cells(c) for c, name in enumerate(names) if vocabulary.unit_name_rank(name) is not None)
    return any(
        len(set(cells)) == len(cells) and any((dialect.number(cell) or 0) % 1 > 0 for cell in cells)
        for cells in columns
    )


def _check_rows_are_spikes(header: Header, columns: list[int]) -> None:
    for column in columns:
        name = column_name(header, column)
        if _plain(name) == "v_m" or (_plain(name) in _SPIKE_FLAGS and "0" in header.cells(column)):
            raise _time_steps(name)


def _time_steps(name: str) -> InputError:
    return InputError(
        f"Column {shortened(name)} shows that the rows are time steps, not spikes. Save the spikes only."
    )


def _plain(name: str) -> str:
    """`Observed from (s)` is `observed_from_s`."""
    return "_".join(dict.fromkeys(vocabulary.words(name)))


def _is_remark(header: Header, column: int) -> bool:
    name = column_name(header, column)
    return bool({"note", "comment", "remark"} & {word.removesuffix("s") for word in vocabulary.words(name)})


def _time_column(header: Header, used: list[int], texts: list[int], options: Options) -> int | None:
    if options.time_column is not None:
        return _column(header, used, str(options.time_column), "time_column")
    if options.chooses_columns:
        raise _question(header, [column for column in used if column not in texts], "time_column")
    if options.layout and len(used) > 1:
        return used[options.layout == "unit-time"]
    names = {column: column_name(header, column) for column in used}
    times = [column for column, name in names.items() if vocabulary.is_time_name(name)]
    units = [column for column, name in names.items() if vocabulary.unit_name_rank(name) is not None]
    if len(times) == 1 and (units or len(used) == 2 or _spells_time(names[times[0]])):
        return times[0]
    if times and units:
        stated = [
            column for column in times if vocabulary.time_unit_of(names[column]) not in (None, "samples")
        ]
        if stated:
            return stated[0]
    numeric = [column for column in used if column not in texts and column not in units]
    ids = header.cells((texts or units)[0]) if texts or units else []
    if len(numeric) == 1 and vocabulary.is_other_quantity(names[numeric[0]]) and (texts or units):
        problem = (
            f"Column {shortened(names[numeric[0]])} does not seem to hold spike times, and no other does."
        )
        raise Question(f"{problem} Go on only if it does.", "time_column", _choices(header, numeric))
    if len(used) == 2 and len(numeric) == 1:
        return numeric[0]
    # Names that never repeat, before numbers only, head a row per unit.
    named_rows = len(set(ids)) == len(ids) and set(texts + units) <= set(used[:1])
    if named_rows or not numeric or (not texts and len(units) > 1 and not times):
        return None
    if len(numeric) == 1:
        return numeric[0]
    raise _question(header, numeric, "time_column")


def _spells_time(name: str) -> bool:
    """`t` and `s` could as well be two of the units a, b, c, ..."""
    return len(name) > 2


def _unit_columns(
    header: Header, dialect: Dialect, time: int, others: list[int], texts: list[int], first: bool
) -> list[int] | None:
    if first:
        return others[:1]
    ranks = {column: vocabulary.unit_name_rank(column_name(header, column)) for column in others}
    named = sorted((rank, column) for column, rank in ranks.items() if rank is not None)
    if named:
        return [column for rank, column in named if rank < 2] or [named[0][1]]
    if not others or (len(others) > 1 and all(set(header.cells(c)) <= {"0", "1"} for c in others)):
        return None
    if len(others) == 1 and others[0] in texts:
        return others
    if header.names and is_clock(header.cells(time), dialect):
        if all(set(header.cells(column)) <= {"0", "1"} for column in others):
            return None
        if all(any(dialect.decimal in cell for cell in header.cells(column)) for column in others):
            raise _time_steps(column_name(header, time))
    raise _question(header, others, "unit_column")


def _question(header: Header, columns: list[int], option: str) -> Question:
    choices = _choices(header, columns)
    if option == "unit_column":
        ids = [column_name(header, c) for c in columns if all(map(str.isalnum, header.cells(c)))]
        choices += [Choice("+".join(ids), "both together, as channel and unit")] * (len(ids) == 2)
        choices.append(ONE_UNIT)
    return Question(COLUMN_PROBLEMS[option], option, choices)


def _chosen_units(header: Header, others: list[int], answer: str) -> list[int]:
    if answer == ONE_UNIT.value:
        return []
    return [_column(header, others, name, "unit_column") for name in answer.split("+")]


def _column(header: Header, columns: list[int], name: str, option: str) -> int:
    for column in columns:
        if name.strip().lower() in (column_name(header, column).lower(), str(column + 1)):
            return column
    raise Question(f"There is no column {shortened(name)} to use.", option, _choices(header, columns))


def other_columns(header: Header) -> list[Question]:
    """For a table in which other columns could have been meant."""
    columns = [column for column in range(header.width) if header.cells(column)]
    if len(columns) < 3:
        return [] if header.names else [layout_question("Choose another layout.", *LAYOUTS)]
    choices = _choices(header, columns)
    return [
        Question("Choose another column for the times.", "time_column", choices),
        Question("Choose another column for the units.", "unit_column", [*choices, ONE_UNIT]),
    ]


def _choices(header: Header, columns: list[int]) -> list[Choice]:
    return [Choice(column_name(header, c), f"starts with {listed(header.cells(c)[:3])}") for c in columns]
