"""The cleaned spikes and the unit table, as downloads."""

from __future__ import annotations

from functools import partial

from sbi_dash.spikes.export import write_spikes, write_unit_table
from sbi_dash.ui.downloads import Downloads, File
from sbi_dash.ui.visitor import Visitor

_FILES = {"Download spikes": ("spikes", write_spikes), "Download unit table": ("units", write_unit_table)}
_HELP = ["The selected units' spikes in the chosen time, as CSV", "Every unit's figures, as CSV"]
_SPIKES_WRITTEN_PER_SECOND = 5e6


def recording_downloads(visitor: Visitor) -> Downloads:
    def prepare(label: str) -> File:
        (kind, write), recording = _FILES[label], visitor.recording
        seconds = sum(len(unit.times) for unit in recording.selected) / _SPIKES_WRITTEN_PER_SECOND
        return File(visitor.recording_title, f"-{kind}.csv", partial(write, recording), seconds)

    return Downloads(visitor, dict(zip(_FILES, _HELP, strict=True)), prepare)
