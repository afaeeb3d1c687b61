"""`sbi-dash study`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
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
from sbi_dash.cli.destinations import REPORT, STUDY_NUMBERS, STUDY_SETTINGS, check_destination
from sbi_dash.errors import InputError
from sbi_dash.studies.names import NAMES

_SETTINGS = {
    "steps": "length T of each run (default: 1e6)",
    "s": "observed neurons, where a study does not vary them (default: 10)",
    "seed": "(default: 1)",
    "points": "values of p (default: 10, or 6 with --quick)",
    "graphs": "networks for each p (default: 50, or 8 with --quick)",
}


def add_study(commands: Any) -> None:
    parser = commands.add_parser(
        "study",
        help="rerun the paper's studies",
        description="Write each study's numbers as CSV, and one report. Run it again to resume it.",
    )
    parser.add_argument("names", nargs="+", choices=[*NAMES, "all"], metavar="NAME", help="%(choices)s")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="folder to write to")
    parser.add_argument("--quick", action="store_true", help="fewer networks, and so wider error bars")
    for name, meaning in _SETTINGS.items():
        parser.add_argument(f"--{name}", type=whole_number, default=argparse.SUPPRESS, help=meaning)
    add_model_options(parser)
    add_worker_options(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    from sbi_dash.parallel import Workers
    from sbi_dash.report.studies import write_studies
    from sbi_dash.spikes.wording import about
    from sbi_dash.studies.run import conduct, expected_seconds
    from sbi_dash.studies.settings import Settings

    chosen = {name: getattr(args, name) for name in _SETTINGS if name in args}
    settings = Settings.sized(args.quick, model=sd.Model(**model_settings(args)), **chosen)
    names, workers = NAMES if "all" in args.names else args.names, Workers(args.workers, args.scheduler, True)
    _prepare_folder(args.out, names)
    print(f"With {settings}: {about(expected_seconds(names, settings))} on this machine.", file=sys.stderr)
    with progress_bar("Simulating") as progress:
        results = conduct(names, settings, progress, workers)
    report = write_studies(results, args.out)
    print(*results.values(), report, sep="\n\n")


def _prepare_folder(folder: Path, names: Iterable[str]) -> None:
    if folder.is_file():
        raise InputError(f"--out {folder} must name a folder, not a file.")
    folder.mkdir(parents=True, exist_ok=True)
    check_destination("--out", folder / "report.html", REPORT)
    for name in names:
        check_destination("--out", folder / f"{name}.csv", STUDY_NUMBERS)
        check_destination("--out", folder / f"{name}.json", STUDY_SETTINGS)
