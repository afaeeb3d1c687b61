"""The page: a header, a sidebar, and whichever tab is chosen."""

from __future__ import annotations

from functools import partial
from pkgutil import resolve_name
from typing import Any
from urllib.parse import quote

import panel as pn
from bokeh.document import Document

from sbi_dash.assets import asset
from sbi_dash.plots.style import DARK, LIGHT, bokeh_theme
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.figure_downloads import FigureDownloads
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.lean import Template
from sbi_dash.ui.link_bar import CopyLink, link_problems
from sbi_dash.ui.link_format import choose
from sbi_dash.ui.link_recording import LinkedRecording
from sbi_dash.ui.network_controls import NetworkControls
from sbi_dash.ui.parts import Waiting, stack
from sbi_dash.ui.serving.leaving import on_leaving
from sbi_dash.ui.serving.page_loop import PageLoop
from sbi_dash.ui.tab import Tab
from sbi_dash.ui.theme import ThemeSwitch, component_css, page_css
from sbi_dash.ui.visitor import Visitor

TABS = {
    "Simulate": "sbi_dash.ui.simulate.tab:SimulateTab",
    "Data": "sbi_dash.ui.data.tab:DataTab",
    "Inference": "sbi_dash.ui.inference.tab:InferenceTab",
    "Plan": "sbi_dash.ui.plan.tab:PlanTab",
    "Studies": "sbi_dash.ui.studies.tab:StudiesTab",
    "Learn": "sbi_dash.ui.learn.tab:LearnTab",
}
"""Named rather than imported, so that the page paints before Numba and SciPy have loaded."""

_HELP = {
    "Simulate": "Run a network and watch it spike",
    "Data": "Load a recording, and choose its units and time",
    "Inference": "Check the model and estimate p",
    "Plan": "Find how many neurons to record, and for how long",
    "Studies": "See how well the methods do over many simulations",
    "Learn": "A guided lesson on simulation-based inference",
}

_imported: dict[str, type[Tab]] = {}


def create_page() -> pn.Template:
    """One visitor's dashboard."""
    document = pn.state.curdoc or Document()
    arguments = {key: values[-1].decode(errors="replace") for key, values in pn.state.session_args.items()}
    visitor = Visitor(PageLoop(document).schedule, arguments)
    on_leaving(document, visitor.close)
    shell = Shell(visitor)

    def apply_theme(dark: bool) -> None:
        document.theme = bokeh_theme(DARK if dark else LIGHT)

    switch = ThemeSwitch(margin=0)
    switch.param.watch(lambda event: visitor.schedule(partial(apply_theme, event.new)), "dark")
    apply_theme(switch.dark)

    roots = {
        "tabs": shell.buttons,
        "status": JobBar(visitor.simulation, css_classes=["floating"]),
        "link": CopyLink(visitor.link),
        "theme": switch,
        "sidebar": shell.sidebar,
        "main": shell.main,
        "downloads": FigureDownloads(document, visitor.job("Writing the numbers")),
    }
    page = Template(asset("page.html"), items=roots)
    page.add_variable("page_css", page_css())
    page.add_variable("component_css", component_css())
    page.add_variable("logo", "data:image/svg+xml," + quote(asset("logo.svg")))
    return page


class Shell:
    """Builds each tab when it is first chosen, and shows it with its controls."""

    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._tabs: dict[str, tuple[Tab, pn.Column]] = {}
        self._loading = visitor.job("Loading")
        self._network = NetworkControls(visitor).__panel__()
        self._own_controls = stack(gap=10, visible=False)
        self._placeholder = Waiting()
        helps = {title: _HELP.get(title, "") for title in TABS}
        self.buttons = Buttons("Tabs", helps, lambda title: visitor.param.update(tab=title), look="tabs")
        self.sidebar = stack(self._own_controls, self._network)
        self.main = stack(link_problems(visitor.link), self._placeholder, gap=0)
        visitor.link.bind("tab", visitor, "tab", check=lambda title: choose(title, list(TABS)))
        self._recording = LinkedRecording(visitor)
        self._recording.param.watch(self._open, "loading")
        self._loading.param.watch(self._arrange, "error")
        visitor.param.watch(self._open, "tab")
        self._open()

    def _open(self, *_: Any) -> None:
        title = self.buttons.active = self._visitor.tab
        self._loading.drop()
        if title not in _imported:
            self._loading.start(lambda _: _imported.update({title: resolve_name(TABS[title])}), self._open)
        elif title not in self._tabs and not self._recording.loading:
            tab = _imported[title](self._visitor)
            tab.param.watch(self._arrange, ["sidebar", "shows_network", "needs_run"])
            self._tabs[title] = tab, stack(tab)
            self.main.append(self._tabs[title][1])
        self._arrange()

    def _arrange(self, *_: Any) -> None:
        built, error = self._visitor.tab in self._tabs, self._loading.error
        self._placeholder.show("" if built else error or f"Opening {self._visitor.tab}…", busy=not error)
        for title, (tab, content) in self._tabs.items():
            if title != self._visitor.tab:
                tab.active = content.visible = False
        if built:
            tab, content = self._tabs[self._visitor.tab]
            self._own_controls[:] = tab.sidebar
            self._own_controls.visible = bool(tab.sidebar)
            self._network.visible = tab.shows_network
            self._visitor.wants_run = tab.needs_run
            tab.active = content.visible = True
        else:
            self._own_controls.visible = False
