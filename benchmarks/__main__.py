"""Print every speed beside its baseline, as a Markdown table. Run it on an otherwise idle Linux machine."""

import argparse
import os
from importlib import import_module
from unittest.mock import patch

from benchmarks.row import HEADER

SECTIONS = ("simulator", "inference", "scaling", "reading", "commands", "browser", "classroom")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument(
        "--brian-python", metavar="PYTHON", help="of an environment with Brian2, for the simulator"
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}")
    sections = options.sections or SECTIONS
    if "simulator" in sections and not options.brian_python:
        parser.error("the simulator's section needs --brian-python")
    print(HEADER)
    for section in sections:
        with patch.dict(os.environ):  # Starting a Dask cluster sets variables that slow later processes.
            for row in import_module(f"benchmarks.{section}").rows(options):
                print(row, flush=True)
