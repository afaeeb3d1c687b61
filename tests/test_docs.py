"""Runs the manual's Python blocks and shell lines. A page's examples share a folder and names."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import neo
import numpy as np
import psutil
import pytest

from sbi_dash.cli import main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NOT_CODE = ("csv", "text")
PATIENCE_SECONDS = 300  # A warm-up may have to compile everything, on a busy machine.

# Appended to the manual's lines, where they overrule the same options.
SMALLEST = ["--steps=1000", "--graphs=3"]
ON_LOOPBACK = ["--address=127.0.0.1", "--port=0", "--no-browser"]
DASK_ON_LOOPBACK = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
MANUALS_SCHEDULER = "127.0.0.1:8786"


def examples(page):
    """Pairs of a language and a Python block or a shell line, in the page's order."""
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield "python", text
        elif language not in NOT_CODE:
            yield from (("sh", line) for line in text.replace("\\\n", " ").splitlines() if line)


@pytest.fixture
def readers_own_data(tmp_path, monkeypatch):
    """The files and variables that the manual takes a reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "assets" / "examples", "assets/examples")
    milliseconds = np.arange(10, 200_000, 50)
    rows = [f"{unit},{time}" for unit in ("u2", "u10") for time in milliseconds]
    Path("recording.csv").write_text("\n".join(["unit,time", *rows]))
    np.savetxt("u1.txt", milliseconds)
    np.savetxt("u2.txt", milliseconds + 3)
    Path("sorted").mkdir()
    np.save("sorted/spike_times.npy", 30 * milliseconds)
    np.save("sorted/spike_clusters.npy", milliseconds % 3)
    segment = neo.Segment()
    segment.spiketrains.append(neo.SpikeTrain(milliseconds, units="ms", t_stop=200_000))
    support, train = SimpleNamespace(start=[0], end=[200]), SimpleNamespace(t=milliseconds / 1000)
    group = SimpleNamespace(time_support=support, items={1: train}.items)  # Shaped like pynapple's.
    return {"segment": segment, "group": group, "zeros_and_ones": np.eye(3, 50)}


class Shell:
    """Runs a page's lines. Servers are real processes, and last until the page ends."""

    def __init__(self):
        self.processes, self.scheduler, self.exported = [], MANUALS_SCHEDULER, {}

    def run(self, line):
        words = arguments(line.replace(MANUALS_SCHEDULER, self.scheduler))
        variables = self.exported.copy()
        while "=" in words[0]:
            variables.update([words.pop(0).split("=", 1)])
        match words:
            case ["python3", "-m", "venv", *_]:
                pass  # The installation.
            case ["export", *settings]:
                self.exported |= dict(setting.split("=", 1) for setting in settings)
            case ["python", "-m", "benchmarks", *options]:
                parse_benchmark_options(options)
            case ["dask", "scheduler", *_, "&"]:
                command = [*words[:-1], *DASK_ON_LOOPBACK, "--port=0"]
                self.scheduler = self.start(command, r"Scheduler at:\s+tcp://(\S+)\s", variables)
            case ["dask", "worker", *_, "&"]:
                self.start([*words[:-1], *DASK_ON_LOOPBACK, "--nworkers=1"], r"(Registered to)", variables)
            case ["sbi-dash", "serve", *_]:
                url = self.start([*words, *ON_LOOPBACK], r"is at (http://\S+)\s", variables)
                without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with without_proxy.open(url, timeout=PATIENCE_SECONDS) as page:
                    assert b"sbi-dash" in page.read()
            case ["sbi-dash", *options]:
                with patch.dict(os.environ, variables):
                    assert main(shrunk(options)) == 0, line
            case _:
                pytest.fail(f"There is no way to run: {line}")

    def start(self, words, ready, variables):
        """Wait until the program prints `ready`, and give that pattern's group."""
        log = Path(f"process-{len(self.processes)}.log")
        command = [Path(sysconfig.get_path("scripts"), words[0]), *words[1:]]
        with log.open("w") as output:
            process = psutil.Popen(
                command, env=os.environ | variables, stdout=output, stderr=subprocess.STDOUT
            )
        self.processes.append(process)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(ready, log.read_text())):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        sockets = [socket for member in family(process) for socket in member.net_connections()]
        assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
        return found[1]

    def close(self):
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                for member in family(process):
                    member.kill()
            process.wait()


@pytest.fixture
def shell():
    started = Shell()
    yield started
    started.close()


def family(process):
    return [process, *process.children(recursive=True)]


def arguments(line):
    """As a shell would pass them."""
    words = shlex.split(line, comments=True)
    return [str(name) for word in words for name in (sorted(Path().glob(word)) if "*" in word else [word])]


def shrunk(options):
    """So that what would simulate for minutes takes seconds."""
    if options[0] == "study":
        return [*options, *SMALLEST, "--points=3"]
    return [*options, *SMALLEST] if options[:2] == ["table", "build"] else options


def parse_benchmark_options(options):
    """Run `python -m benchmarks` with sections that measure nothing."""
    with patch.object(sys, "argv", ["benchmarks", *options]), patch("importlib.import_module") as section:
        runpy.run_module("benchmarks", run_name="__main__")
    assert section.called


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if any(examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, readers_own_data, shell):
    for language, text in examples(page):
        if language == "python":
            exec(compile(text, f"an example in {page.name}", "exec"), readers_own_data)
        else:
            shell.run(text)
