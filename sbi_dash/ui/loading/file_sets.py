"""Which files are worth sending, and which belong together, going by their names alone."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath

from sbi_dash.spikes.readers import kilosort, neuroscope
from sbi_dash.spikes.wording import counted, shortened

Names = Sequence[PurePosixPath]


def worth_sending(paths: Names) -> list[int]:
    """Indices. A sorter's folder also holds raw data and features, often a thousand times its spikes."""
    shown = [i for i, path in enumerate(paths) if not any(part.startswith(".") for part in path.parts)]
    names = {paths[index].name.lower() for index in shown}
    wanted = _neuroscope_names(names) | set(kilosort.NAMES if kilosort.is_complete(names) else ())
    return [index for index in shown if not wanted or paths[index].name.lower() in wanted]


def completes(later: Names, earlier: Names) -> bool:
    """Whether the later files are further pieces of the one sorter's output that the earlier ones began."""
    if len({path.parent for path in earlier}) != 1 or any(len(path.parts) > 1 for path in later):
        return False
    names = [path.name.lower() for path in (*earlier, *later)]
    if len(set(names)) < len(names):  # The same name again starts another recording.
        return False
    sessions = {neuroscope.session_of(name) for name in names} - {None}
    return set(names) <= set(kilosort.NAMES) or (
        len(sessions) == 1 and set(names) <= _neuroscope_names(set(names))
    )


def title_of(paths: Names) -> str:
    """The folder's name, or the first file's."""
    tops = list(dict.fromkeys(path.parts[0] for path in paths))
    return shortened(tops[0]) + (f" and {counted(len(tops) - 1, 'other')}" if len(tops) > 1 else "")


def _neuroscope_names(names: set[str]) -> set[str]:
    sessions = {name: session for name in names if (session := neuroscope.session_of(name))}
    return {*sessions, *(f"{session}.xml" for session in sessions.values())}
