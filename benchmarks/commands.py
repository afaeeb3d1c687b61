"""How soon the command line answers, beside importing NumPy and SciPy's statistics."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.row import Row, in_turns, seconds
from benchmarks.serving import COMMAND

SMALL_FILE = Path(__file__).parents[1] / "assets" / "examples" / "fits.csv"


def timed(*command: str) -> Callable[[], float]:
    def measure() -> float:
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    measure()  # Only later runs count.
    return measure


def rows(options: object) -> Iterator[Row]:
    importing = timed(sys.executable, "-c", "import numpy, scipy.stats")
    helping, inferring = timed(*COMMAND, "--help"), timed(*COMMAND, "infer", str(SMALL_FILE))
    baseline, *ours = in_turns(7, importing, helping, inferring)
    for what, own, at_most in zip(("--help", "infer"), ours, (1, 2), strict=True):
        yield Row(f"`sbi-dash {what}`; against `import numpy, scipy.stats`", own, baseline, "s", at_most)
