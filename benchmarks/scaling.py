"""What a second worker gains, on this machine and on a local Dask cluster."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from distributed import LocalCluster

import sbi_dash as sd
from benchmarks.row import Row, seconds

_SPIN = [sys.executable, "-c", "for _ in range(10**8): pass"]


def study(graphs: int = 8, **where: object) -> float:
    return seconds(partial(sd.run_studies, "accuracy", points=6, graphs=graphs, **where))


def on_cluster(count: int) -> float:
    with LocalCluster(count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        study(3, steps=1000, scheduler=cluster.scheduler_address)  # The workers import and load.
        return study(scheduler=cluster.scheduler_address)


def spin(at_once: int) -> float:
    return seconds(lambda: [process.wait() for process in [subprocess.Popen(_SPIN) for _ in range(at_once)]])


def rows(options: object) -> Iterator[Row]:
    study(3, steps=1000, workers=1)
    yield Row("A study on two Dask workers; against one", on_cluster(2), on_cluster(1), "s", at_least=1.8)
    yield Row(
        "A study on two local workers; against one", study(workers=2), study(workers=1), "s", at_least=1.8
    )
    yield Row(
        "The machine itself: two empty loops at once; against in turn",
        spin(2),
        2 * spin(1),
        "s",
        at_least=1.8,
    )
