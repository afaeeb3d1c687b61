import os
import signal
import socket
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

import sbi_dash as sd
from sbi_dash.cli import main
from sbi_dash.inference.tables.build import build_table
from sbi_dash.inference.tables.catalogue import SHIPPED
from sbi_dash.inference.tables.table import Table
from sbi_dash.parallel import Workers, workers
from sbi_dash.parallel.cache import cache_root
from sbi_dash.parallel.checkpoints import run_resumable


def stop_past_half(fraction):
    if fraction > 0.5:
        raise KeyboardInterrupt


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started


def test_a_study_on_a_cluster_survives_a_killed_worker(cluster):
    settings, killed = {"steps": 5000, "points": 3, "graphs": 4}, []

    def kill_one(fraction):
        if fraction > 0.3 and not killed:
            killed.append(fraction)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)

    there = sd.run_studies("accuracy", **settings, scheduler=cluster.scheduler_address, progress=kill_one)
    here = sd.run_studies("accuracy", **settings, workers=1)
    assert killed[0] < 1
    pd.testing.assert_frame_equal(there["accuracy"].table, here["accuracy"].table, check_exact=True)


def test_a_table_is_the_same_on_a_cluster_and_after_an_interruption(cluster, tmp_path):
    spec = replace(SHIPPED[0], graphs=2, steps=1000)
    options = ["--graphs=2", "--steps=1000", f"--out={tmp_path / 't.npz'}"]
    assert main(["table", "build", *options, f"--scheduler={cluster.scheduler_address}"]) == 0
    with pytest.raises(KeyboardInterrupt):
        build_table(spec, stop_past_half, Workers(1))
    np.testing.assert_equal(build_table(spec).figures, Table.load(tmp_path / "t.npz").figures)


def test_a_scheduler_that_does_not_answer_gets_a_message(monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(sd.InputError, match="No Dask scheduler answers"):
            sd.run_studies("sensitivity", scheduler=f"127.0.0.1:{closed.getsockname()[1]}")


def test_only_missing_and_damaged_results_are_computed_again(monkeypatch, tmp_path):
    monkeypatch.setenv("SBI_DASH_CACHE", str(tmp_path))
    asked = []

    def square(task, progress):
        asked.append(task)
        return {"square": task**2}

    def stop_after_six(index, result):
        if len(list(tmp_path.rglob("*.npz"))) == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_resumable("squares", square, range(10), lambda _: None, Workers(1), stop_after_six)
    damaged, *kept = tmp_path.rglob("*.npz")
    damaged.write_bytes(damaged.read_bytes()[:50])
    asked.clear()
    results = run_resumable("squares", square, range(10), lambda _: None)
    assert [result["square"] for result in results] == [task**2 for task in range(10)]
    assert set(asked) == set(range(10)) - {int(path.stem) for path in kept}
    assert not list((cache_root() / "unfinished").iterdir())
