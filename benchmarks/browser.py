"""How soon the dashboard answers in Chromium, beside a bare Panel page."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.row import Row, in_turns
from benchmarks.serving import BARE_PAGE, DASHBOARD, chromium, serve

ROUNDS = 11
PICTURE = ["spikes", "potentials"]
_SETTLE_MS = 700


def visit(browser: Browser, url: str, source: str) -> tuple[Page, float]:
    """A new visitor, with nothing cached, and the milliseconds until the source was drawn."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.add_init_script(path=Path(__file__).with_name("painted.js"))
    page.goto(url, wait_until="commit")
    return page, page.evaluate("firstPlot", source)


def timer(page: Page, sources: list[str], actions: Iterable[Callable[[], object]], rest: int = _SETTLE_MS):
    """Each call times the next action."""
    endless = itertools.cycle(actions)

    def measure() -> float:
        page.evaluate("watch", sources)
        next(endless)()
        taken = page.evaluate("timed")
        page.wait_for_timeout(rest)
        return taken

    return measure


def clicks_along(page: Page, slider, low: float, high: float) -> list[Callable[[], object]]:
    """Press and release on the track, alternately left and right of the middle, so that each is a change."""
    shares = 0.5 - np.random.default_rng().uniform(0.15, 0.5, 2 * ROUNDS) * (-1) ** np.arange(2 * ROUNDS)
    box = slider.bounding_box()
    places = box["x"] + box["width"] * (low + (high - low) * shares)
    return [lambda x=x: page.mouse.click(x, box["y"] + box["height"] / 2) for x in places]


def slides(page: Page, label: str, low: float, high: float) -> list[Callable[[], object]]:
    return clicks_along(page, page.get_by_role("slider", name=label).filter(visible=True), low, high)


def presses(page: Page, *labels: str) -> list[Callable[[], object]]:
    return [page.get_by_role("button", name=label, exact=True).click for label in labels]


def choices(page: Page, label: str, *indices: int) -> list[Callable[[], object]]:
    def choose(index: int) -> None:
        script = "(box, at) => { restart(); box.selectedIndex = at; box.dispatchEvent(new Event('change')) }"
        page.get_by_role("combobox", name=label).evaluate(script, index)

    return [lambda index=index: choose(index) for index in indices]


def first_plot(browser: Browser, url: str, source: str) -> Callable[[], float]:
    def measure() -> float:
        page, taken = visit(browser, url, source)
        page.wait_for_timeout(_SETTLE_MS)
        page.context.close()
        return taken

    measure()  # Warms the server.
    return measure


def first_launch(browser: Browser) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as nothing_compiled:
        start = time.perf_counter()
        with serve(DASHBOARD, NUMBA_CACHE_DIR=nothing_compiled) as server:
            page = browser.new_page()
            page.goto(server.url)
            page.get_by_role("slider", name="Neurons n").wait_for()
            controls = time.perf_counter() - start
            page.get_by_text("gamma shape").first.wait_for(timeout=120_000)
            results = time.perf_counter() - start
            page.context.close()
    start = time.perf_counter()
    with serve(BARE_PAGE) as server:
        visit(browser, server.url, "curve")[0].context.close()
        bare = time.perf_counter() - start
    yield Row("First launch, command to controls; against the bare page", controls, bare, "s", 1.5)
    yield Row("First launch, command to all results; against 15 s", results, 15, "s", 1)


def rows(options: object) -> Iterator[Row]:
    with chromium() as browser:
        yield from first_launch(browser)
        with serve(DASHBOARD) as ours, serve(BARE_PAGE) as bare:
            loads = first_plot(browser, ours.url, "spikes"), first_plot(browser, bare.url, "curve")
            yield Row("First plot, warm server; against the bare page", *in_turns(5, *loads), "ms", 1.5)
            yield from _interactions(browser, ours.url, visit(browser, bare.url, "curve")[0])


def _interactions(browser: Browser, url: str, bare: Page) -> Iterator[Row]:
    redraw = timer(bare, ["curve"], clicks_along(bare, bare.locator(".noUi-base").first, 0.15, 0.95), 200)

    def open_at(query: str, source: str = "potentials") -> Page:
        page = visit(browser, f"{url}?{query}", source)[0]
        page.wait_for_timeout(3000)
        return page

    def against_bare(what: str, measure: Callable[[], float], at_most: float) -> Row:
        return Row(f"{what}; against the bare page", *in_turns(ROUNDS, measure, redraw), "ms", at_most)

    small, large = open_at(""), open_at("T=1000000&p=0.045")
    zooms = [
        timer(page, PICTURE, presses(page, "Later", "Time +", "Later", "Time −")) for page in (large, small)
    ]
    yield Row("Zoom or pan in 200 million spikes; against 20 million", *in_turns(ROUNDS, *zooms), "ms", 1.5)
    for what, page, rest in (("default settings", small, _SETTLE_MS), ("T = 10⁶", large, 2000)):
        measure = timer(page, PICTURE, slides(page, "Connection probability p", 0.3, 0.65), rest)
        yield against_bare(f"Slider to raster and traces, {what}", measure, 2)
        page.context.close()

    page = open_at("tab=Inference", "curve")
    changes = {
        "s": slides(page, "Observed neurons s", 0.2, 0.55),
        "level": slides(page, "Confidence level", 0.1, 0.9),
        "method": choices(page, "Method", 1, 2, 3, 4, 0),
    }
    for name, actions in changes.items():
        yield against_bare(f"Change {name} to the new curve", timer(page, ["curve"], actions), 1.5)
