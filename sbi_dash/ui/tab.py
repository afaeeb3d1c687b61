"""What the shell asks of a tab."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import param
from panel.viewable import Viewer

from sbi_dash.ui.visitor import Visitor


class Tab(Viewer):
    """Built when first shown. A subclass takes the visitor, and returns its content from `__panel__`."""

    active = param.Boolean(False, doc="Set by the shell while this tab is the visible one.")
    sidebar = param.List(doc="The tab's own controls, shown above the network's while it is active.")
    shows_network = param.Boolean(True, doc="Whether the sidebar has the network's controls.")
    needs_run = param.Boolean(True, doc="Whether `visitor.run` should follow the settings.")

    def __init__(self, visitor: Visitor, **params: Any) -> None:
        super().__init__(**params)
        self.visitor = visitor

    def follow(self, refresh: Callable[[], Any], owner: param.Parameterized, *names: str) -> None:
        """Call `refresh` when first shown and when these parameters change, but never while hidden."""
        stale = True

        def catch_up(*_: Any) -> None:
            nonlocal stale
            if self.active and stale:
                stale = False
                refresh()

        def changed(*_: Any) -> None:
            nonlocal stale
            stale = True
            catch_up()

        owner.param.watch(changed, list(names))
        self.param.watch(catch_up, "active")
        catch_up()
