"""`sbi-dash inspect`."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sbi_dash.cli.destinations import SPIKES, check_destination
from sbi_dash.cli.reading import add_reading_options, read_recording
from sbi_dash.errors import InputError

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


def add_inspect(subparsers: Any) -> None:
    summary = "list a recording's units, and say how it was read"
    parser = subparsers.add_parser("inspect", help=summary, description=summary)
    add_reading_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    parser.add_argument(
        "--out", type=Path, metavar="CSV", help="also write the selected units' spikes to this file"
    )
    # Listing a whole plate pools nothing, so it needs no choice of well.
    parser.set_defaults(run=_inspect, well="all")


def _inspect(args: argparse.Namespace) -> None:
    from sbi_dash.spikes.export import write_spikes
    from sbi_dash.spikes.gaps import common_gaps
    from sbi_dash.spikes.summary import all_notes, unit_table
    from sbi_dash.spikes.wording import counted, duration

    if args.out:
        check_destination("--out", args.out, SPIKES, args.files)
    recording = read_recording(args)
    if args.out and not recording.selected:
        raise InputError(
            "No unit is selected, so --out would hold no spikes. Choose a plate's well with --well, "
            "or units with --units. Without --out, inspect lists them."
        )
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
