import subprocess
import sys

from playwright.sync_api import expect

SECOND_TAB = """
import sys
from sbi_dash.ui import shell
from sbi_dash.ui.parts import Card, Notice, Tile, Tiles, heading, stack
from sbi_dash.ui.tab import Tab

class Other(Tab):
    def __init__(self, visitor):
        super().__init__(visitor, sidebar=[heading("Own controls")], shows_network=False)
        self.notice, self.refreshes = Notice(), 0
        self.follow(self.refresh, visitor, "run")

    def refresh(self):
        self.refreshes += 1
        self.notice.show(f"<i>refresh {self.refreshes}</i> at p = {self.visitor.run.model.p}")

    def __panel__(self):
        return stack(Card("<b>card</b>", self.notice), Tiles(Tile("<u>tile</u>", "1")))

shell.TABS = {"Simulate": shell.TABS["Simulate"], "Other": "__main__:Other"}
"""
OVERFLOWS = "element => element.scrollWidth > element.clientWidth"


def test_a_bad_value_gets_a_message_and_the_result_stays(dashboard):
    dashboard.enter("Connection probability p", "1.5")
    dashboard.sees("Enter a number from 0 to 1. Still using 0.05.")
    dashboard.enter("Neurons n", "<b>many</b>")
    dashboard.sees("Enter a whole number from 2 to 50,000.")
    dashboard.sees("p = 0.05 · w = 0.01")
    dashboard.enter("Connection probability p", "0,0005")  # Beyond the slider's range.
    dashboard.sees("p = 0.0005 · w = 0.01")
    dashboard.does_not_see("Still using 0.05")
    dashboard.press("Dense")
    expect(dashboard.field("Neurons n")).to_have_value("1,000")


def test_a_slider_works_from_the_keyboard_and_has_help(dashboard):
    dashboard.page.get_by_role("slider", name="Seed").press("ArrowRight")
    dashboard.sees("seed 2")
    dashboard.page.get_by_role("slider", name="Synaptic weight").press("Home")
    dashboard.sees("w = 0.001")
    dashboard.press("Help on Seed")
    dashboard.sees("The same seed gives the same graph")


def test_a_costly_setting_is_refused_with_a_cure(dashboard):
    dashboard.enter("Time steps T", "1e9")
    dashboard.sees("the server allows 60 s. Lower T to")
    dashboard.sees("The results are for earlier settings")
    dashboard.sees("100,000 steps")
    dashboard.enter("Time steps T", "5,000")
    dashboard.sees("5,000 steps")
    dashboard.does_not_see("Lower T to")


def test_a_long_run_shows_its_start_and_can_be_cancelled_or_overtaken(dashboard):
    dashboard.enter("Time steps T", "5e7")
    dashboard.sees("preview; the rest is running")
    dashboard.press("Cancel")
    dashboard.sees("Cancelled")
    dashboard.sees("100,000 steps")
    dashboard.press("Run again")
    dashboard.sees("preview; the rest is running")
    for steps in ("3e7", "300,000", "2000"):
        dashboard.enter("Time steps T", steps)
    dashboard.sees("2,000 steps")
    dashboard.does_not_see("Simulating")


def test_visitors_do_not_share_settings(dashboard, open_dashboard, server):
    dashboard.press("Tiny")
    dashboard.sees("from all 8 neurons")
    open_dashboard(server).sees("from 50 of 1,000 neurons")


def test_the_theme_switch_keeps_the_settings_and_is_remembered(open_dashboard, server):
    dashboard = open_dashboard(server, color_scheme="dark")
    page = dashboard.page
    axes_are = """colour => [...Bokeh.index.all_views()].map(view => view.model)
        .filter(model => model.type === "LinearAxis")
        .every(axis => axis.axis_label_text_color === colour)"""
    muted = "getComputedStyle(document.body).getPropertyValue('--muted')"
    dark = page.evaluate(muted)
    page.wait_for_function(axes_are, arg=dark)
    dashboard.press("Tiny")
    dashboard.sees("Green arrows")
    dashboard.press("Switch between light and dark")
    assert page.evaluate(muted) != dark
    page.wait_for_function(axes_are, arg=page.evaluate(muted))
    dashboard.sees("from all 8 neurons")
    dashboard.press("Dense")  # Brings back a figure that was away during the switch.
    dashboard.sees("A mark for each connection")
    page.wait_for_function(axes_are, arg=page.evaluate(muted))
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_nothing_overflows_sideways(dashboard):
    for part in ("header", "aside", "main"):
        assert not dashboard.page.locator(part).evaluate(OVERFLOWS)


def test_a_tab_has_its_own_controls_and_rests_while_hidden(start_server, open_dashboard):
    with start_server(setup=SECOND_TAB) as server:
        dashboard = open_dashboard(server)
        dashboard.press("Other")
        for text in ("<i>refresh 1</i> at p = 0.05", "<b>card</b>", "<u>tile</u>", "Own controls"):
            dashboard.sees(text)
        dashboard.does_not_see("Neurons n")
        dashboard.press("Simulate")
        dashboard.does_not_see("Own controls")
        for preset, p in (("Sparse", 0.005), ("Dense", 0.1)):
            dashboard.press(preset)
            dashboard.sees(f"p = {p} · w")
        dashboard.press("Other")
        dashboard.sees("<i>refresh 2</i> at p = 0.1")
        dashboard.page.close()


def test_panel_serve_runs_the_same_app(start_server, open_dashboard):
    command = "-m panel serve app.py --address 127.0.0.1 --port 0"
    with start_server(*command.split()) as server:
        dashboard = open_dashboard(server)
        dashboard.press("Tiny")
        dashboard.sees("from all 8 neurons")
        expect(dashboard.page).to_have_title("sbi-dash")
        dashboard.page.close()


def test_the_page_is_built_without_numba():
    script = "import sys, sbi_dash.ui.shell; print({'numba', 'scipy', 'holoviews'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
