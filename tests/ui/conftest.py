"""A real server on loopback and a real browser.

`dashboard` is a new visitor with the first results in view, and `page` is a bare Playwright page that has
only just opened. A test fails on any error in the browser's console, any traceback in the server's log, and
any request to another host.
"""

import os
import queue
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 90_000  # The first visitor waits for Numba, perhaps on a busy machine.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# What Tornado logs when a page closes while a message to it is under way.
LEFT_MID_MESSAGE = re.compile(
    r".*Task exception was never retrieved\n.*write_message.*\n"
    r"(?:.*\n)*?tornado.websocket.WebSocketClosedError\n"
)
SERVE = """
import argparse
from sbi_dash.cli.serve import add_serve
parser = argparse.ArgumentParser()
add_serve(parser.add_subparsers())
args = parser.parse_args(["serve", "--port", "0", "--no-browser"])
args.run(args)
"""


@dataclass
class Server:
    url: str
    log: Path


@pytest.fixture(scope="session")
def servers():
    """Every server started so far."""
    return []


@pytest.fixture(scope="session")
def start_server(tmp_path_factory, servers):
    """A context manager that runs `python ARGUMENTS` until it prints its address."""

    @contextmanager
    def start(*arguments, setup="", **environment):
        log = tmp_path_factory.mktemp("server") / "log.txt"
        command = [sys.executable, *(arguments or ["-c", setup + SERVE])]
        with log.open("w") as output:
            process = subprocess.Popen(
                command, cwd=ROOT, env=os.environ | environment, stdout=output, stderr=output
            )
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not (address := re.search(r"(http://\S+)\s", log.read_text())):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            servers.append(Server(address[1], log))
            yield servers[-1]
        finally:
            process.kill()
            process.wait()

    return start


@pytest.fixture(scope="session")
def server(start_server):
    with start_server() as started:
        yield started


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, servers):
    contexts, faults = [], []
    already_logged = {server.log: len(server.log.read_text()) for server in servers}

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)

        def refuse(route):
            faults.append(f"Outside request: {route.request.url}")
            route.abort()

        page.route(re.compile(rf"^https?://(?!{re.escape(urlsplit(url).netloc)}/)"), refuse)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    logs = (server.log.read_text()[already_logged.get(server.log, 0) :] for server in servers)
    assert (
        faults + [log for log in logs if re.search(r"Traceback|ERROR", LEFT_MID_MESSAGE.sub("", log))] == []
    )


@pytest.fixture
def page(visit, server):
    return visit(server.url)


class Dashboard:
    """A page as a visitor uses it."""

    def __init__(self, page):
        self.page = page

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def does_not_see(self, text):
        expect(self.page.get_by_text(text).filter(visible=True)).to_have_count(0)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def field(self, label):
        return self.page.get_by_role("textbox", name=label)

    def enter(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def data(self, name, column):
        """A column of the Bokeh data source of this name, as the browser holds it."""
        script = "([name, column]) => Array.from(Bokeh.documents[0].get_model_by_name(name).data[column])"
        return self.page.evaluate(script, [name, column])

    def point(self, name, x, y):
        """Where on the screen the figure that draws this data source has (x, y)."""
        return self.page.evaluate(
            """([name, x, y]) => {
                const draws = (view) => view.model.renderers?.some((r) => r.data_source?.name === name);
                const view = [...Bokeh.index.all_views()].find((view) => view.frame && draws(view));
                view.el.scrollIntoView({block: "nearest"});
                const box = view.el.getBoundingClientRect();
                return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)];
            }""",
            [name, x, y],
        )


@pytest.fixture
def open_dashboard(visit):
    """Visit a server, and wait for the first results."""

    def open_one(server, **options):
        dashboard = Dashboard(visit(server.url, **options))
        dashboard.sees("gamma shape")
        return dashboard

    return open_one


@pytest.fixture
def open_link(visit, server):
    return lambda query: Dashboard(visit(f"{server.url}?{query}"))


@pytest.fixture
def dashboard(open_dashboard, server):
    return open_dashboard(server)


class ManualLoop(queue.SimpleQueue):
    """Stands in for a page's event loop in tests without a browser. Give `put` to a `Visitor` or `Job`."""

    def run_until(self, condition):
        while not condition():
            self.get(timeout=PATIENCE_MS / 1000)()


@pytest.fixture
def loop():
    return ManualLoop()
