"""`sbi-dash infer`."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

from sbi_dash.cli.common import add_model_options, model_settings, progress_bar
from sbi_dash.cli.reading import add_reading_options, read_recording
from sbi_dash.inference.methods import DEFAULT, METHODS


def add_infer(commands: Any) -> None:
    parser = commands.add_parser("infer", help="check the model on a recording and estimate p")
    add_reading_options(parser)
    add_model_options(parser, w_may_be_unknown=True)
    parser.add_argument("--method", choices=METHODS, default=DEFAULT, help="the others are the paper's")
    parser.add_argument("--level", type=float, default=0.95, help="of the confidence interval (default 0.95)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    from sbi_dash.inference.infer import answer
    from sbi_dash.inference.question import Question
    from sbi_dash.spikes.summary import all_notes

    recording = read_recording(args)
    question = Question.ask(recording, method=args.method, level=args.level, **model_settings(args))
    if seconds := question.seconds_to_build():
        print(f"This model needs its own table: about {max(seconds, 1):,.0f} s, once.", file=sys.stderr)
    with progress_bar("Building") as progress:
        fit = answer(question, progress)
    notes = all_notes(recording)
    if args.json:
        print(json.dumps(fit.to_dict() | {"notes": notes}, indent=2))
    else:
        print(fit, *(f"Note: {note}" for note in notes), sep="\n")
