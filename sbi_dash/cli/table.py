"""`sbi-dash table`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import sbi_dash as sd
from sbi_dash.cli.common import (
    add_model_options,
    add_worker_options,
    model_settings,
    progress_bar,
    whole_number,
)
from sbi_dash.cli.destinations import CACHED_TABLE, TABLE, check_destination
from sbi_dash.spikes.wording import about


def add_table(commands: Any) -> None:
    actions = commands.add_parser("table", help="build or list reference tables").add_subparsers(
        required=True, metavar="ACTION"
    )
    build = actions.add_parser(
        "build",
        help="simulate a table",
        description="With no options, rebuild the paper's full table, exactly as it is shipped.",
    )
    build.add_argument(
        "--kind",
        choices=["paper", "default"],
        default="paper",
        help="for the paper's methods, or for the default method and the model check",
    )
    add_model_options(build)
    build.add_argument("--rate", type=float, default=100, help="mean rate in Hz of the data it is for")
    build.add_argument("--graphs", type=int, help="graphs for each p")
    build.add_argument("--steps", type=whole_number, help="steps for each graph")
    build.add_argument("--seed", type=int)
    add_worker_options(build)
    build.add_argument("--out", type=Path, help=".npz file to write (default: in the cache folder)")
    build.set_defaults(run=_build)
    actions.add_parser("list", help="show the shipped and cached tables").set_defaults(run=_list)


def _build(args: argparse.Namespace) -> None:
    from sbi_dash.inference.tables.build import build_seconds, build_table
    from sbi_dash.inference.tables.catalogue import spec_for
    from sbi_dash.inference.tables.store import cache_folder
    from sbi_dash.parallel import Workers
    from sbi_dash.spikes.binning import STEP_SECONDS

    changes = {
        name: value for name in ("graphs", "steps", "seed") if (value := getattr(args, name)) is not None
    }
    spec = replace(spec_for(args.kind, sd.Model(**model_settings(args)), args.rate * STEP_SECONDS), **changes)
    workers = Workers(args.workers, args.scheduler)
    path = args.out or cache_folder() / f"{spec.key}.npz"
    if not args.out:
        cache_folder().mkdir(parents=True, exist_ok=True)
    check_destination("--out", path, TABLE if args.out else CACHED_TABLE)
    print(f"Building {spec}: {about(build_seconds(spec))}.", file=sys.stderr)
    with progress_bar("Building") as progress:
        build_table(spec, progress, workers).save(path)
    print(path)


def _list(args: argparse.Namespace) -> None:
    from sbi_dash.inference.tables.store import list_tables

    for path, table in list_tables():
        if isinstance(table, sd.InputError):
            print(f"{table}\n  {path}")
        else:
            print(f"{table.spec}, p from {table.p[0]:.3g} to {table.p[-1]:.3g}\n  {path}")
