"""Unit names that can be told apart in little room."""

from __future__ import annotations

import os.path
import re

from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.spikes.recording import Recording

_LONGEST_KEPT_WHOLE = 8


def short_names(recording: Recording) -> dict[str, str]:
    """Units named after their files differ only at the end, so the words that all begin with are cut."""
    names = [unit.name for unit in recording.units]
    cut = 0
    if max(map(len, names)) > _LONGEST_KEPT_WHOLE:
        start = os.path.commonprefix([name[:-1] for name in names])  # noqa: RUF071 (These are not paths.)
        shared = re.match(r".*[\W_]", start)
        cut = shared.end() if shared and len(names) > 1 else 0
    return {name: "…" * bool(cut) + name[cut:] for name in names}


class ShortNamedSource(RecordingSource):
    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self._short = short_names(recording)

    def row_name(self, row: int) -> str:
        return self._short[super().row_name(row)]
