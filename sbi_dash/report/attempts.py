"""Every setting that was tried on some data. Enough tries can make any data fit, so reports list them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sbi_dash.inference import wording
from sbi_dash.report.analysis import Analysis
from sbi_dash.report.blocks import Block, Grid
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.wording import counted, duration, listed

_HEADINGS = ("Units", "Time", "Bin", "Assumed", "Method", "Verdict")


@dataclass(frozen=True)
class Attempt:
    """Equal exactly when the settings are. `exactly` tells apart those whose cells read the same."""

    cells: tuple[str, ...]
    reading: str
    exactly: tuple[tuple[str, ...], bytes]

    @classmethod
    def of(cls, analysis: Analysis) -> Attempt:
        fit, recording, asked = analysis.fit, analysis.source, analysis.fit.question
        assert isinstance(recording, Recording)
        cells = (
            _units(recording, analysis.names),
            observed_time(recording),
            f"{1000 * recording.bin_width:g} ms",
            wording.assumptions(asked.model, asked.w_known),
            f"{asked.method}, {100 * asked.level:g}%",
            fit.verdict.replace("-", " "),
        )
        options = analysis.origin.options if analysis.origin else {}
        answers = (f"{key.replace('_', ' ')} {options[key]}" for key in sorted(options) if key != "bin_width")
        return cls(cells, ", ".join(answers), (analysis.names, recording.epochs.tobytes()))


def observed_time(recording: Recording) -> str:
    epochs = recording.epochs
    span = f"{epochs[0, 0]:,.7g} to {epochs[-1, 1]:,.7g} s"
    if len(epochs) == 1:
        return span
    return f"{span}: {duration(recording.steps * recording.bin_width)} in {len(epochs):,} stretches"


def attempt_blocks(analysis: Analysis, tried: Sequence[Attempt] | None) -> list[Block]:
    """Verdicts only: an estimate for other settings must not pass for this report's."""
    if tried is None:
        return ["There is no record of other settings that were tried: only the dashboard keeps one."]
    if len(tried) < 2:
        return ["No other settings were tried since these data were loaded."]
    present, read_alike = Attempt.of(analysis), len({attempt.reading for attempt in tried}) == 1
    rows = [
        [number, *[attempt.reading or "as stated"] * (not read_alike), *attempt.cells]
        for number, attempt in enumerate(tried, 1)
    ]
    return [
        f"{counted(len(tried), 'setting')} were tried since these data were loaded, in this order. "
        f"This report is of number {tried.index(present) + 1}. The check and the interval assume settings "
        "that were chosen beforehand: a fit found after several tries is weaker evidence than it looks.",
        Grid(
            ["Try", *["Read with"] * (not read_alike), *_HEADINGS],
            rows,
            marks=["present" * (attempt == present) for attempt in tried],
            prose=True,
        ),
    ]


def _units(recording: Recording, names: Sequence[str]) -> str:
    used, total = set(names), len(recording.units)
    others = [unit.name for unit in recording.units if unit.name not in used]
    if not others:
        return f"All {total:,}"
    which = f"without {listed(others)}" if len(others) < len(names) else listed(names)
    return f"{len(names):,} of {total:,}: {which}"
