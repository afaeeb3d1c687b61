import time

from playwright.sync_api import expect

ENDLESS_TAB = """
import time
from sbi_dash.ui import shell
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.tab import Tab

def work(progress):
    try:
        while True:
            progress(0.5)
            time.sleep(0.05)
    finally:
        print("work stopped", flush=True)

class Endless(Tab):
    def __panel__(self):
        job = self.visitor.job("Working for ever")
        job.start(work, print, seconds=60)
        return JobBar(job)

shell.TABS = {"Simulate": "__main__:Endless"}
Endless.needs_run = False
"""


def test_closing_the_page_stops_its_work(start_server, visit):
    with start_server(setup=ENDLESS_TAB) as server:
        page = visit(server.url)
        page.get_by_text("Working for ever").wait_for()
        assert "work stopped" not in server.log.read_text()
        page.close()
        for _ in range(900):
            if "work stopped" in server.log.read_text():
                break
            time.sleep(0.1)
        assert "work stopped" in server.log.read_text()


def test_a_page_says_when_its_server_has_gone(start_server, browser):
    page = browser.new_page()
    with start_server(setup=ENDLESS_TAB) as server:
        page.goto(server.url)
        expect(page.get_by_text("Working for ever")).to_be_visible()
        expect(page.get_by_text("connection to the server was lost")).to_be_hidden()
    expect(page.get_by_text("connection to the server was lost")).to_be_visible()
    page.context.close()
