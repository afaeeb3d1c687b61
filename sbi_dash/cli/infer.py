"""`sbi-dash infer`."""

from __future__ import annotations

import argparse
import inspect
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sbi_dash.cli.common import add_model_options, model_settings, progress_bar
from sbi_dash.cli.destinations import REPORT, check_destination
from sbi_dash.cli.reading import add_reading_options, read_recording
from sbi_dash.inference.methods import DEFAULT, METHODS
from sbi_dash.spikes.wording import about

if TYPE_CHECKING:
    from sbi_dash.inference.fit import Fit
    from sbi_dash.spikes.recording import Recording


def add_infer(commands: Any) -> None:
    parser = commands.add_parser("infer", help="check the model on a recording and estimate p")
    add_reading_options(parser)
    add_model_options(parser, w_may_be_unknown=True)
    parser.add_argument("--method", choices=METHODS, default=DEFAULT, help="the others are the paper's")
    parser.add_argument("--level", type=float, default=0.95, help="of the confidence interval (default 0.95)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--report", type=Path, metavar="HTML", help="also write a report that opens offline")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    from sbi_dash.inference.infer import answer
    from sbi_dash.inference.question import Question
    from sbi_dash.spikes.summary import all_notes

    if args.report:
        check_destination("--report", args.report, REPORT, args.files)
    recording = read_recording(args)
    question = Question.ask(recording, method=args.method, level=args.level, **model_settings(args))
    if seconds := question.seconds_to_build():
        print(f"This model needs its own table: {about(seconds)}, once.", file=sys.stderr)
    with progress_bar("Building") as progress:
        fit = answer(question, progress)
    notes = all_notes(recording)
    if args.json:
        print(json.dumps(fit.to_dict() | {"notes": notes}, indent=2))
    else:
        print(fit, *(f"Note: {note}" for note in notes), sep="\n")
    if args.report:
        args.report.write_bytes(_report(args, recording, fit))
        print(f"Wrote {args.report}.", file=sys.stderr)


def _report(args: argparse.Namespace, recording: Recording, fit: Fit) -> bytes:
    from sbi_dash.report.analysis import Analysis, Origin
    from sbi_dash.report.inference import inference_report
    from sbi_dash.spikes.readers import read_spikes
    from sbi_dash.spikes.wording import listed

    given: dict[str, Any] = vars(args) | {"bin_width": args.bin_width and recording.bin_width}
    options = {key: given[key] for key in inspect.signature(read_spikes).parameters if given.get(key)}
    edited = args.units or args.exclude or args.exclude_gaps or (args.start, args.stop) != (None, None)
    as_read = read_spikes(args.files, **options) if edited else recording
    files = {name: Path(name).expanduser() for name in args.files}
    origin = Origin(listed((path.resolve().name for path in files.values()), 3), as_read, files, options)
    return inference_report(Analysis(fit, recording, origin))
