"""The options that read a recording, and the `inspect` command."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sbi_dash.spikes.recording import Recording

_KEYWORDS = (
    "time_unit",
    "sampling_rate",
    "well",
    "layout",
    "unit_column",
    "time_column",
    "decimal",
    "variable",
)
_HEADINGS = {
    "name": "unit",
    "spikes": "spikes",
    "rate_hz": "rate (Hz)",
    "cv": "CV",
    "gamma_shape": "gamma shape",
    "refractory_violations": "refractory",
    "label": "label",
    "selected": "selected",
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="spike files, a folder or a zip archive")
    add = parser.add_argument_group("reading the recording").add_argument
    add(
        "--time-unit",
        choices=["min", "s", "ms", "us", "ns", "samples"],
        help="needed unless the file states it",
    )
    add("--sampling-rate", type=float, metavar="HZ", help="for times in samples")
    add("--well", metavar="NAME", help="which well of a multiwell plate")
    add("--start", type=float, metavar="S", help="when the observation starts, in seconds")
    add("--stop", type=float, metavar="S", help="when it stops, in seconds")
    add(
        "--exclude",
        type=float,
        nargs=2,
        action="append",
        metavar=("FROM", "TO"),
        help="leave out this stretch, in seconds; may be repeated",
    )
    add("--exclude-gaps", action="store_true", help="leave out long silences common to all units")
    add("--units", nargs="+", metavar="NAME", help="select these units and no others")
    add("--bin-width", type=float, metavar="MS", help="milliseconds per model step (default: 1)")
    add = parser.add_argument_group("answers, for a file that can be read in several ways").add_argument
    add(
        "--layout",
        metavar="NAME",
        help="how a table is arranged; the question lists the choices",
    )
    add("--unit-column", metavar="NAME", help="by name or number; join several with +")
    add("--time-column", metavar="NAME", help="by name or number")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--variable", "--sheet", metavar="NAME", help="a MATLAB or NumPy variable, or a workbook's sheet")


def read_recording(args: argparse.Namespace) -> Recording:
    from sbi_dash.spikes.gaps import common_gaps
    from sbi_dash.spikes.readers import read_spikes

    bin_width = None if args.bin_width is None else args.bin_width / 1000
    recording = read_spikes(args.files, bin_width=bin_width, **{key: getattr(args, key) for key in _KEYWORDS})
    recording = recording.between(args.start, args.stop).excluding(args.exclude or [])
    if args.units:
        recording = recording.select(args.units)
    return recording.excluding(common_gaps(recording)) if args.exclude_gaps else recording


def add_inspect(subparsers: Any) -> None:
    summary = "list a recording's units, and say how it was read"
    parser = subparsers.add_parser("inspect", help=summary, description=summary)
    add_reading_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    parser.add_argument("--out", metavar="CSV", help="also write the selected units' spikes to this file")
    # Listing a whole plate pools nothing, so it needs no choice of well.
    parser.set_defaults(run=_inspect, well="all")


def _inspect(args: argparse.Namespace) -> None:
    from sbi_dash.spikes.export import write_spikes
    from sbi_dash.spikes.gaps import common_gaps
    from sbi_dash.spikes.summary import all_notes, unit_table
    from sbi_dash.spikes.wording import counted, duration

    recording = read_recording(args)
    units, notes = [asdict(row) for row in unit_table(recording)], all_notes(recording)
    gaps = common_gaps(recording)
    if len(gaps):
        notes.append(
            f"All units are silent in {counted(len(gaps), 'long gap')}, {duration((gaps @ [-1, 1]).sum())} "
            "in all. If nothing was recorded then, give --exclude-gaps."
        )
    if args.out:
        write_spikes(recording, args.out)
    if args.json:
        print(
            json.dumps(
                {"units": units, "notes": notes, "epochs": recording.epochs.tolist(), "gaps": gaps.tolist()}
            )
        )
        return
    spikes, observed = sum(unit["spikes"] for unit in units), recording.steps * recording.bin_width
    print(f"{counted(len(units), 'unit')}, {counted(spikes, 'spike')}, {duration(observed)} observed\n")
    rows = [list(_HEADINGS.values()), *([_shown(unit[key]) for key in _HEADINGS] for unit in units)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print("", *notes, sep="\n")


def _shown(value: object) -> str:
    from sbi_dash.spikes.summary import UNDEFINED
    from sbi_dash.spikes.wording import shortened

    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}"
    return UNDEFINED if value is None else shortened(str(value))
