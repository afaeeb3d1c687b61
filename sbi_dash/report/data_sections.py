"""What was analysed and what was left out, with checksums."""

from __future__ import annotations

import hashlib
import math
import tempfile
from collections.abc import Sequence

from sbi_dash.inference import wording
from sbi_dash.model.run import Run
from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.plots.run_source import replayable_steps
from sbi_dash.report.analysis import Analysis, Origin
from sbi_dash.report.attempts import observed_time
from sbi_dash.report.blocks import Block, Bullets, Facts, Grid
from sbi_dash.report.page import Section
from sbi_dash.report.spike_pictures import overview
from sbi_dash.spikes.export import write_spikes
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.summary import UNDEFINED, all_notes, unit_table
from sbi_dash.spikes.wording import counted, duration

_MOST_UNFOLDED = 30
_MOST_REPLAYED_SPIKES = 5e6
_LARGEST_HASHED_BYTES = 2e9  # An NWB file may hold hours of raw signal beside its spikes.
_FIGURES = ["Rate (Hz)", "Interval CV", "Gamma shape"]


def data_sections(analysis: Analysis) -> list[Section]:
    source = analysis.source
    return _simulated(analysis, source) if isinstance(source, Run) else _recorded(analysis, source)


def _simulated(analysis: Analysis, run: Run) -> list[Section]:
    data, neurons = analysis.fit.question.data, [int(name) for name in analysis.names]
    trains = data.statistics
    affordable = min(replayable_steps(run, 2), _MOST_REPLAYED_SPIKES / max(run.rates[neurons].sum(), 1e-9))
    spikes = run.record(neurons, 0, int(min(run.steps, affordable)))
    part = "" if spikes.steps == run.steps else f" in the first {spikes.steps:,} steps"
    facts = {
        "Simulated network": f"p = {run.model.p:g}, {wording.assumptions(run.model, True)}",
        "Run": f"{run.steps:,} steps of 1 ms with seed {run.seed}: {run.state}",
        "Analysed": f"{counted(len(neurons), 'neuron')}, {counted(int(trains.counts.sum()), 'spike')}",
        "SHA-256 of the spikes": _checksum(spikes),
    }
    covers = (
        f"The checksum covers the analysed neurons' spikes{part}. To verify it, run sha256sum on the file "
        f'from sd.write_spikes(run.record(neurons, 0, {spikes.steps}), "spikes.csv"), with the neurons below.'
    )
    columns = (data.names, trains.counts.tolist(), trains.rates / data.bin_width, trains.cvs, trains.shapes)
    rows = [list(map(_cell, row)) for row in zip(*columns, strict=True)]
    return [
        Section("Data", [Facts(facts), covers, *overview(RecordingSource(spikes))]),
        Section("Units", [_table(["Neuron", "Spikes", *_FIGURES], rows, "neuron")]),
    ]


def _recorded(analysis: Analysis, source: Recording) -> list[Section]:
    origin, used = analysis.origin or Origin(analysis.title, source), source.select(analysis.names)
    units, chosen = unit_table(used), set(source.names)
    spikes = sum(unit.used for unit in units if unit.selected)
    facts = {
        "Source": origin.title,
        "Holds": f"{counted(len(units), 'unit')}, {counted(sum(unit.spikes for unit in units), 'spike')}",
        "Analysed": f"{counted(len(used.names), 'unit')}, {counted(spikes, 'spike')}",
        "Time": observed_time(used),
        "SHA-256 of the spikes": _checksum(used),
    }
    other_ways = ", “Download spikes” or sbi-dash inspect --out" if used.names == source.names else ""
    covers = (
        "This checksum covers the analysed units' names, labels and spike times, the observed time and the "
        f"bin width. To verify it, run sha256sum on the CSV file from sd.write_spikes{other_ways}."
    )
    rows = [
        [
            *map(_cell, (u.name, u.label, u.spikes, u.used, u.rate_hz, u.cv, u.gamma_shape)),
            _cell(u.refractory_violations),
            "yes" if u.selected else "not drawn" if u.name in chosen else "no",
        ]
        for u in units
    ]
    headings = ["Unit", "Label", "Spikes", "Counted", *_FIGURES, "Refractory violations", "Analysed"]
    table = _table(headings, rows, "unit", ["left-out" * (not unit.selected) for unit in units])
    return [
        Section("Data", [Facts(facts), covers, *_files(origin), *overview(RecordingSource(used))]),
        Section("Exclusions and notes", _exclusions(origin, source, used)),
        Section("Units", ["“Counted” are the bins with a spike in the observed time.", table]),
    ]


def _exclusions(origin: Origin, source: Recording, used: Recording) -> list[Block]:
    lines = []
    if left := [unit.name for unit in source.units if not unit.selected]:
        lines.append(f"{counted(len(left), 'unit')} not selected: {', '.join(left)}.")
    if used.names != source.names:
        lines.append(f"{len(used.names):,} of the {len(source.names):,} selected units were drawn at random.")
    if stretches := [_stretch(*ends) for ends in origin.time_left_out(source).tolist()]:
        lines.append(f"Time excluded: {'; '.join(stretches)}.")
    blocks: list[Block] = [Bullets([*lines, *all_notes(used)] or ["Every unit and every spike was kept."])]
    if len(used.epochs) > 1:
        rows = [[f"{start:,.10g}", f"{stop:,.10g}", duration(stop - start)] for start, stop in used.epochs]
        title = f"The {len(rows):,} stretches of time that were analysed"
        blocks.append(Grid(["From (s)", "To (s)", "Length"], rows, title, folded=len(rows) > 5, prose=True))
    return blocks


def _stretch(start: float, stop: float) -> str:
    if math.isinf(start) or math.isinf(stop):
        return f"before {stop:,.10g} s" if math.isinf(start) else f"from {start:,.10g} s on"
    return f"{start:,.10g} to {stop:,.10g} s"


def _files(origin: Origin) -> list[Block]:
    rows = []
    for name, path in origin.files.items():
        if path.is_file() and (size := path.stat().st_size) <= _LARGEST_HASHED_BYTES:
            with path.open("rb") as file:
                rows.append([name, f"{size:,}", hashlib.file_digest(file, "sha256").hexdigest()])
    grid = Grid(["File", "Bytes", "SHA-256"], rows, "Files as given", folded=len(rows) > 5, prose=True)
    return [grid] if rows else []


def _checksum(recording: Recording) -> str:
    with tempfile.TemporaryFile() as file:
        write_spikes(recording, file)
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()


def _table(headings: list[str], rows: list[list[str]], noun: str, marks: Sequence[str] = ()) -> Grid:
    folded = len(rows) > _MOST_UNFOLDED
    return Grid(headings, rows, f"All {counted(len(rows), noun)}" * folded, folded, marks)


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return value
    if value is None or not math.isfinite(value):
        return UNDEFINED
    return f"{value:,}" if isinstance(value, int) else f"{value:#.4g}".rstrip(".")
