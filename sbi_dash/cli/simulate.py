"""`sbi-dash simulate`."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import sbi_dash as sd
from sbi_dash.cli.common import (
    add_model_options,
    model_settings,
    progress_bar,
    whole_number,
)
from sbi_dash.cli.destinations import SPIKES, check_destination


def add_simulate(commands: Any) -> None:
    parser = commands.add_parser("simulate", help="run a network and save some neurons' spikes")
    add_model_options(parser).add_argument("--p", type=float, help="connection probability")
    parser.add_argument("--steps", type=whole_number, default=10**6, help="steps of 1 ms (default 1e6)")
    parser.add_argument("--seed", type=int, help="fixes the result (default: a new one, which is printed)")
    parser.add_argument("--record", type=int, help="neurons to save, drawn at random (default 20)")
    parser.add_argument("--out", type=Path, help="CSV file for their spikes")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    model = sd.Model(**model_settings(args))
    if args.out:
        check_destination("--out", args.out, SPIKES)
    with progress_bar("Simulating") as progress:
        record = args.record if args.out else 0
        run = sd.simulate(model, steps=args.steps, seed=args.seed, record=record, progress=progress)
    hertz = run.rates.mean() / run.recording.bin_width
    print(f"{model!r}, {run.steps:,} steps, seed {run.seed}: {run.state}, mean rate {hertz:.4g} Hz.")
    if args.out:
        sd.write_spikes(run.recording, args.out)
        print(f"Wrote {len(run.recording.units)} neurons to {args.out}.")
