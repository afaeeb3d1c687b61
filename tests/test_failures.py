"""A killed process, a full disk and read-only folders, each in a process of its own."""

import os
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

import sbi_dash as sd
from sbi_dash.parallel.checkpoints import run_resumable
from sbi_dash.spikes.correlograms import correlogram
from sbi_dash.spikes.recording import Recording, Unit

KERNEL = """
from sbi_dash.spikes.binning import bin_of
print(bin_of(0.043, 1000.0))
"""
FULL_DISK = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
"""
READ_ONLY = """
import errno, os, sys

def refuse(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(errno.EROFS, "Read-only file system")

sys.addaudithook(refuse)
"""
HALF_A_BUILD = """
import time
from sbi_dash.parallel import Workers
from sbi_dash.parallel.checkpoints import run_resumable

def work(task, progress):
    time.sleep(600 * (task >= 2))
    return {"by": "the killed one"}

def arrived(*_):
    print(flush=True)

run_resumable("build", work, range(4), lambda _: None, Workers(2, processes=True), arrived)
"""


def python(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("fault", ["", FULL_DISK, READ_ONLY], ids=["no fault", "full", "read-only"])
def test_kernels_run_even_if_they_cannot_be_cached(fault, tmp_path):
    result = python(fault + KERNEL, NUMBA_CACHE_DIR=str(tmp_path))
    assert result.stdout == "43\n", result.stderr
    assert any(tmp_path.rglob("*.nbc")) == (not fault)


def test_a_killed_build_leaves_no_worker_and_resumes():
    with psutil.Popen([sys.executable, "-c", HALF_A_BUILD], stdout=subprocess.PIPE) as builder:
        assert builder.stdout.readline() == builder.stdout.readline() == b"\n"
        workers = builder.children(recursive=True)
        builder.kill()
    assert len(workers) >= 2
    try:
        for _ in range(600):
            if not any(map(is_alive, workers)):
                break
            time.sleep(0.1)
        assert not any(map(is_alive, workers))
    finally:
        for worker in filter(is_alive, workers):
            worker.kill()
    results = run_resumable("build", lambda *_: {"by": "the next"}, range(4), lambda _: None)
    assert [str(result["by"]) for result in results] == 2 * ["the killed one"] + 2 * ["the next"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_operator_sets_the_limits_on_data_and_hears_of_a_mistyped_one():
    show = "from sbi_dash.spikes.limits import LIMITS; print(LIMITS['bytes of data'])"
    assert python(show, SBI_DASH_MAX_BYTES_OF_DATA="8e9").stdout == "8000000000\n"
    assert "SBI_DASH_MAX_SPIKES must be a positive number" in python(show, SBI_DASH_MAX_SPIKES="many").stderr


def test_a_correlogram_is_refused_only_if_too_many_spikes_are_within_reach():
    def unit_over(seconds):
        return Recording.from_units([Unit("a", np.linspace(0, seconds, 10**6))])

    assert correlogram(unit_over(10**5), "a")[1].sum() == 0
    with pytest.raises(sd.InputError, match="check the time unit"):
        correlogram(unit_over(0.1), "a")
