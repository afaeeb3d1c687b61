"""The options that read a recording."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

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
