"""Servers on loopback, and a browser."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

COMMAND = [str(Path(sys.executable).with_name("sbi-dash"))]
DASHBOARD = [*COMMAND, "serve", "--port", "0", "--no-browser"]
BARE_PAGE = [sys.executable, str(Path(__file__).with_name("bare_page.py"))]


class Server(NamedTuple):
    url: str
    pid: int
    log: Path


@contextmanager
def serve(command: list[str], **environment: str) -> Iterator[Server]:
    """With an empty cache of tables, from when it has printed its address."""
    with tempfile.TemporaryDirectory() as folder:
        log, environment = Path(folder, "log.txt"), os.environ | {"SBI_DASH_CACHE": folder} | environment
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        try:
            while not (address := re.search(r"(http://\S+)\s", log.read_text())):
                if process.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.02)
            yield Server(address[1], process.pid, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
