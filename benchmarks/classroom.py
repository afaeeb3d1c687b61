"""A class on one server. The visitors are light clients over loopback, and memory is read from /proc."""

import asyncio
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.light_client import Client
from benchmarks.reading import USUAL, write_csv
from benchmarks.row import Row
from benchmarks.serving import BARE_PAGE, DASHBOARD, Server, serve
from benchmarks.students import TOUR, Student, build_a_table, upload

CLASS, VISITS = 30, 300
FOR_A_CLASS = [*DASHBOARD, "--warm-up"]
_LESSON_SECONDS = 30
_SETTLE_SECONDS = 15  # For the server to notice who has left, and to tidy up.
_TABLE_NEURONS = 1500
_LARGE = USUAL._replace(spikes=15_000_000)  # A little over 200 MB.
_SMALL = Path(__file__).parents[1] / "assets" / "examples" / "fits.csv"


def rows(options: object) -> Iterator[Row]:
    with serve(BARE_PAGE) as bare:
        asyncio.run(_load(bare, 1, ["curve"]))
        baseline = asyncio.run(_load(bare, CLASS, ["curve"]))[1]
    with serve(FOR_A_CLASS) as server:
        asyncio.run(_load(server, 1, ["spikes", "potentials"]))
        controls, plots = asyncio.run(_load(server, CLASS, ["spikes", "potentials"]))
        yield Row(
            f"{CLASS} page loads at once, to the controls; against the bare page", controls, baseline, "s", 2
        )
        yield Row("The same, to everyone's raster and traces", plots, baseline, "s", 2)
        yield Row("The same, peak memory; against 2 GB", megabytes(server, "VmHWM"), 2000, "MB", 1)
        yield from lesson(server)
    with serve(FOR_A_CLASS) as server:
        yield from visits(server)


def megabytes(server: Server, field: str = "VmRSS") -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) * 1024e-6


async def _load(server: Server, visitors: int, plots: list[str]) -> tuple[float, float]:
    """Seconds until the last visitor has the document, and until the last has these plots."""
    start = time.perf_counter()
    clients = await asyncio.gather(*(Client().open(server.url) for _ in range(visitors)))
    opened = time.perf_counter() - start
    for client in clients:
        await client.until(lambda client=client: all(client.updates[name] for name in plots))
    drawn = time.perf_counter() - start
    for client in clients:
        client.close()
    return opened, drawn


def lesson(server: Server) -> Iterator[Row]:
    students = [Student(number) for number in range(CLASS)]
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_teach(server.url, students, write_csv(Path(folder, "large.csv"), _LARGE)))
    for student in students:
        student.check()
    assert "Traceback" not in server.log.read_text(), server.log.read_text()
    waits = [wait for student in students for wait in student.waits]
    what = f"Slider to result, {CLASS} visitors beside a table build and a 200 MB upload"
    yield Row(f"{what}: 95th percentile of {len(waits)}; against 2 s", np.percentile(waits, 95), 2, "s", 1)
    yield Row("The same, median", np.median(waits), 2, "s")
    yield Row("The same, peak memory; against 2 GB", megabytes(server, "VmHWM"), 2000, "MB")


async def _teach(url: str, students: list[Student], large: Path) -> None:
    builder, uploader = await Client().open(url, "tab=Plan"), await Client().open(url, "tab=Data")
    await asyncio.gather(*(student.arrive(url) for student in students))
    heavy = build_a_table(builder, _TABLE_NEURONS), upload(uploader, large)
    busy = asyncio.gather(*heavy, asyncio.sleep(_LESSON_SECONDS))
    await asyncio.gather(busy, *(student.work(busy) for student in students))
    for client in (builder, uploader, *(student.client for student in students)):
        client.close()


def visits(server: Server) -> Iterator[Row]:
    levels = []
    for numbers in (range(CLASS), range(CLASS, VISITS)):
        asyncio.run(_pass_through(server.url, iter(numbers)))
        time.sleep(_SETTLE_SECONDS)
        levels.append(megabytes(server))
    yield Row(f"Memory after {VISITS} visits; against that after {CLASS}", levels[1], levels[0], "MB", 1.1)


async def _pass_through(url: str, numbers: Iterator[int]) -> None:
    async def seat() -> None:
        for number in numbers:
            await _visit(url, number)

    await asyncio.gather(*(seat() for _ in range(3)))


async def _visit(url: str, number: int) -> None:
    """Each with a seed of their own. One in three goes on to another tab, and on Data uploads a file."""
    client = await Client().open(url, f"T=10000&seed={number}")
    await client.until(lambda: client.updates["potentials"])
    if number % 3 == 0:
        tab, sign = list(TOUR.items())[1 + number // 3 % 5]
        await client.tell("Tabs", tab)
        await client.until(lambda: client.shows(sign))
        if tab == "Data":
            await upload(client, _SMALL)
    client.close()
