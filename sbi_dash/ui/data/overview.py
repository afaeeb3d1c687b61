"""A recording in a few numbers and words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sbi_dash.plots.screen import hertz, time_span
from sbi_dash.progress import Progress
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.gaps import common_gaps
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.summary import UNDEFINED, UnitRow, all_notes, unit_table
from sbi_dash.spikes.wording import counted, duration
from sbi_dash.ui.data.short_names import ShortNamedSource


@dataclass(frozen=True, eq=False)
class Overview:
    """`rows` may be those of an earlier selection, so their `selected` is not to be used."""

    recording: Recording
    rows: list[UnitRow]
    notes: list[str]
    gaps: NDArray[np.float64]
    source: ShortNamedSource | None

    @classmethod
    def of(cls, recording: Recording, earlier: Overview | None, progress: Progress) -> Overview:
        same = earlier and _same_but_for_selection(recording, earlier.recording)
        rows = earlier.rows if earlier and same else unit_table(recording)
        progress(0.5)
        source = ShortNamedSource(recording) if recording.selected else None
        return cls(recording, rows, all_notes(recording), common_gaps(recording), source)

    def tiles(self) -> list[Tile]:
        recording, epochs = self.recording, self.recording.epochs
        rows = [row for row, unit in zip(self.rows, recording.units, strict=True) if unit.selected]
        rates = [row.rate_hz for row in rows if row.rate_hz is not None]
        cvs = [row.cv for row in rows if row.cv is not None]
        bins = f"{recording.steps:,} bins of {time_span(recording.bin_width)}"
        return [
            Tile("Units selected", f"{len(rows):,}", f"of {len(self.rows):,} read"),
            Tile(
                "Spikes used",
                f"{sum(row.used for row in rows):,}",
                f"of {sum(row.spikes for row in self.rows):,} read",
            ),
            Tile("Time observed", duration(float(np.diff(epochs).sum())), bins),
            Tile(
                "Median rate",
                hertz(float(np.median(rates))) if rates else UNDEFINED,
                f"{hertz(min(rates))} to {hertz(max(rates))}" if rates else "",
            ),
            Tile(
                "Median interval CV",
                f"{np.median(cvs):.2f}" if cvs else UNDEFINED,
                "1 is Poisson; more is bursty",
            ),
        ]

    def describe_gaps(self) -> str:
        lengths = np.diff(self.gaps).ravel()
        share = lengths.sum() / np.diff(self.recording.epochs).sum()
        longest = f"{time_span(lengths.max())} from {self.gaps[lengths.argmax(), 0]:,.1f} s"
        return (
            f"All selected units are silent for {100 * share:.2g}% of the time, at longest for {longest}. "
            "Exclude this if nothing was recorded then, but not if it is a pause between bursts."
        )

    @property
    def gaps_label(self) -> str:
        return counted(len(self.gaps), "common gap")


def _same_but_for_selection(one: Recording, other: Recording) -> bool:
    return (
        (one.bin_width, len(one.units)) == (other.bin_width, len(other.units))
        and np.array_equal(one.epochs, other.epochs)
        and all(ours.times is theirs.times for ours, theirs in zip(one.units, other.units, strict=True))
    )
