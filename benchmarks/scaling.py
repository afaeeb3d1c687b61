"""What a second worker gains, on this machine and on a local Dask cluster."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import dask
from distributed import LocalCluster

import sbi_dash as sd
from benchmarks.row import Row, in_turns, seconds

_GRAPHS, _ROUNDS = 8, 3
_CLUSTERS = {
    "started as the manual says": {
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "1s",
    },
    "with Dask's defaults": {},
}
_ALONE = """
import time, sbi_dash as sd
sd.run_studies("accuracy", points=3, graphs=3, steps=1000, workers=1)
start = time.perf_counter()
sd.run_studies("accuracy", points=6, graphs={graphs}, seed={seed}, workers=1)
print(time.perf_counter() - start)
"""


def on_cluster(count: int, settings: dict[str, object]) -> float:
    with (
        dask.config.set(settings),
        LocalCluster(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
    ):
        study = partial(sd.run_studies, "accuracy", scheduler=cluster.scheduler_address)
        study(points=3, graphs=3, steps=1000)  # The workers import and load.
        return seconds(partial(study, points=6, graphs=_GRAPHS))


def apart(count: int) -> float:
    """The work split between processes that share nothing: the most that this machine allows."""
    scripts = (_ALONE.format(graphs=_GRAPHS // count, seed=seed) for seed in range(count))
    processes = [
        subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for script in scripts
    ]
    return max(float(process.communicate()[0]) for process in processes)


def rows(options: object) -> Iterator[Row]:
    for what, settings in _CLUSTERS.items():
        times = in_turns(_ROUNDS, partial(on_cluster, 2, settings), partial(on_cluster, 1, settings))
        yield Row(f"A study on two Dask workers, {what}; against one", *times, "s", at_least=1.8)
    yield Row(
        "The same work in two unconnected processes; against one", apart(2), apart(1), "s", at_least=1.8
    )
