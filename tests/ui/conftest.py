"""A real server on loopback and a real browser.

`page` is a new visitor on the dashboard, and `visit(url)` opens more. A test fails on any error in the
browser's console, any traceback in the server's log, and any request to another host.
"""

import os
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
    assert faults + [log for log in logs if re.search(r"Traceback|ERROR", log)] == []


@pytest.fixture
def page(visit, server):
    return visit(server.url)
