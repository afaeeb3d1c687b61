"""Runs the manual's Python blocks and `sbi-dash` commands. A page's examples share a folder and names."""

import re
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import neo
import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.cli import main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^sbi-dash (.*)", re.MULTILINE)
# These serve until they are stopped, or simulate for minutes.
NOT_RUN = re.compile(r"serve|table build|study")


def examples(page):
    """Pairs of a language and its text, in the page's order."""
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield "python", text
        else:
            yield from (("command", line) for line in COMMAND.findall(text.replace("\\\n", " ")))


@pytest.fixture
def readers_own_data(tmp_path, monkeypatch):
    """The files and variables that the manual takes a reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "assets" / "examples", "assets/examples")
    milliseconds = np.arange(10, 200_000, 50)
    rows = [f"{unit},{time}" for unit in ("u2", "u10") for time in milliseconds]
    Path("spikes.csv").write_text("\n".join(["unit,time", *rows]))
    np.savetxt("u1.txt", milliseconds)
    np.savetxt("u2.txt", milliseconds + 3)
    Path("sorted").mkdir()
    np.save("sorted/spike_times.npy", 30 * milliseconds)
    np.save("sorted/spike_clusters.npy", milliseconds % 3)
    segment = neo.Segment()
    segment.spiketrains.append(neo.SpikeTrain(milliseconds, units="ms", t_stop=200_000))
    support, train = SimpleNamespace(start=[0], end=[200]), SimpleNamespace(t=milliseconds / 1000)
    group = SimpleNamespace(time_support=support, items={1: train}.items)  # Shaped like pynapple's.
    return {"sd": sd, "segment": segment, "group": group, "zeros_and_ones": np.eye(3, 50)}


def arguments(line):
    """As a shell would pass them."""
    words = shlex.split(line, comments=True)
    return [str(name) for word in words for name in (sorted(Path().glob(word)) if "*" in word else [word])]


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if any(examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, readers_own_data):
    for kind, text in examples(page):
        if kind == "python":
            exec(compile(text, f"an example in {page.name}", "exec"), readers_own_data)
        elif not NOT_RUN.match(text):
            assert main(arguments(text)) == 0, text
