"""Options and output that several subcommands share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sbi_dash.progress import Progress

_VARIANT_NUMBERS = {
    "v0": "initial potential",
    "baseline": "added to the potential inside φ",
    "decay": "share of the potential kept at each step",
    "midpoint": "of the sigmoid φ",
    "steepness": "of the sigmoid φ",
}


def add_model_options(parser: argparse.ArgumentParser, *, w_may_be_unknown: bool = False) -> Any:
    """Options that are left out stay unset, so that `Model` supplies the paper's values."""
    group = parser.add_argument_group("model (by default the paper's)", argument_default=argparse.SUPPRESS)
    group.add_argument("--n", type=int, help="neurons in the network")
    if w_may_be_unknown:
        group.add_argument("--w", type=weight, help="synaptic weight, or 'unknown' to estimate it too")
    else:
        group.add_argument("--w", type=float, help="synaptic weight")
    for name, meaning in _VARIANT_NUMBERS.items():
        group.add_argument(f"--{name}", type=float, help=meaning)
    group.add_argument("--phi", help="firing function: linear, saturating or sigmoid")
    group.add_argument(
        "--no-reciprocal", dest="reciprocal", action="store_false", help="break up reciprocal connections"
    )
    return group


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, help="on this machine (default: one for each core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")


def model_settings(args: argparse.Namespace) -> dict[str, Any]:
    names = ("n", "w", "p", "phi", "reciprocal", *_VARIANT_NUMBERS)
    return {name: getattr(args, name) for name in names if name in args}


def weight(text: str) -> float | None:
    return None if text.lower() == "unknown" else float(text)


def whole_number(text: str) -> int:
    """Also in the form 1e6."""
    if not float(text).is_integer():
        raise ValueError(text)
    return int(float(text))


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """On standard error, with the time left, once the work has taken a second."""
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(total=1000, desc=description, bar_format=layout, delay=1, mininterval=0.5, leave=False) as bar:
        yield lambda fraction: bar.update(round(1000 * fraction) - bar.n)
