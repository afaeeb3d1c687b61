"""Panel's components without its style sheets. The page gives all of them one of its own: see page.html.

Panel would link several to each component, and again with every new text, which makes both the server and
the browser go over the whole page.
"""

from __future__ import annotations

from typing import Any

import panel as pn
from panel.custom import JSComponent


class _Unstyled:
    def _process_param_change(self, params: dict[str, Any]) -> dict[str, Any]:
        others = {name: value for name, value in params.items() if name != "stylesheets"}
        return super()._process_param_change(others)  # type: ignore[misc]


class Html(_Unstyled, pn.pane.HTML):
    pass


class Column(_Unstyled, pn.Column):
    pass


class Row(_Unstyled, pn.Row):
    pass


class Component(_Unstyled, JSComponent):
    """The base of every custom component."""


class Template(pn.Template):
    def __repr__(self) -> str:
        """Panel spells out every component, again for each one that is added."""
        return "Template"
