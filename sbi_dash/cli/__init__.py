"""The `sbi-dash` command. Each subcommand imports what it needs only when it runs."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from sbi_dash import __version__
from sbi_dash.cli.infer import add_infer
from sbi_dash.cli.inspect import add_inspect
from sbi_dash.cli.serve import add_serve
from sbi_dash.cli.simulate import add_simulate
from sbi_dash.cli.study import add_study
from sbi_dash.cli.table import add_table
from sbi_dash.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="sbi-dash",
        description="Simulate Galves-Löcherbach networks and infer their connection probability p.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for add in (add_serve, add_simulate, add_inspect, add_infer, add_table, add_study):
        add(commands)
    args = parser.parse_args(arguments)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        print(f"sbi-dash: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
