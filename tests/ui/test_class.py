"""Several visitors on one real server, through the benchmark's light client."""

import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.light_client import Client
from benchmarks.students import TOUR, Student, upload
from sbi_dash.plots.widths import width_figure

CSV = "unit,time_s\n{0},0.1\n{0},0.2\nb,0.3\nb,0.9\n"
# Says when an object of a visitor's has been freed.
OBITUARIES = """
import weakref
from sbi_dash.model.run import Run
from sbi_dash.ui.visitor import Visitor

def announce(kind, create):
    def __init__(self, *arguments, **options):
        create(self, *arguments, **options)
        weakref.finalize(self, print, f"<freed {kind.__name__}>", flush=True)
    kind.__init__ = __init__

for kind in (Visitor, Run):
    announce(kind, kind.__init__)
"""
PANEL_SERVE = """
import sys
from panel.command import main
sys.argv = "panel serve app.py --port 0 --address 127.0.0.1 --check-unused-sessions 1000".split()
main()
"""


def test_visitors_see_only_their_own_data_and_their_latest_results(server, tmp_path, run_apart):
    students = [Student(number) for number in range(4)]

    async def take_part(student, name):
        await student.arrive(server.url)
        for _ in range(3):
            await student.act()
        (tmp_path / f"{name}.csv").write_text(CSV.format(name))
        await student.client.tell("Tabs", "Data")
        await student.client.until(lambda: student.client.shows(TOUR["Data"]))
        await upload(student.client, tmp_path / f"{name}.csv")
        student.client.close()

    names = [f"mouse{number}" for number in range(4)]

    async def all_at_once():
        await asyncio.gather(*map(take_part, students, names))

    run_apart(all_at_once())
    for student, own in zip(students, names, strict=True):
        student.check()
        assert [name for name in names if name in str(student.client.models)] == [own]


@pytest.mark.parametrize("command", ["sbi-dash serve", "panel serve"])
def test_leaving_frees_the_visitors_objects_and_files(start_server, tmp_path, run_apart, command):
    uploads, file = tmp_path / "uploads", tmp_path / "mouse.csv"
    uploads.mkdir()
    file.write_text(CSV.format("a"))
    arguments = ["-c", OBITUARIES + PANEL_SERVE] if command == "panel serve" else []

    async def visit(server):
        client = await Client().open(server.url, "T=2000")
        for tab, sign in TOUR.items():
            await client.tell("Tabs", tab)
            await client.until(lambda sign=sign: client.shows(sign))
        await upload(client, file)
        assert any(uploads.rglob("mouse.csv"))
        client.close()
        async with asyncio.timeout(90):
            while "<freed Visitor>" not in (log := server.log.read_text()) or "<freed Run>" not in log:
                await asyncio.sleep(0.1)

    with start_server(*arguments, setup=OBITUARIES, TMPDIR=str(uploads)) as server:
        run_apart(visit(server))
        assert not any(uploads.iterdir())
        assert "Traceback" not in server.log.read_text()


def test_a_holoviews_figure_is_freed():
    x = np.geomspace(1, 100, 9)
    figure = weakref.ref(width_figure("s", x, {"One line": 1 / x}, 0.1))
    for _ in range(2):  # The first frees its options.
        gc.collect()
    assert figure() is None


@pytest.fixture
def run_apart():
    """In a thread, since Playwright may have an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        yield lambda coroutine: pool.submit(asyncio.run, coroutine).result()
