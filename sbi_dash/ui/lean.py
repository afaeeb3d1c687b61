"""Panel's components without its style sheets. The page gives all of them one of its own: see page.html.

Panel would link several to each component, and again with every new text, which makes both the server and
the browser go over the whole page.
"""

from __future__ import annotations

from typing import Any, ClassVar

import panel as pn
from bokeh.core.serialization import Serializable, Serializer
from panel.custom import JSComponent

CHUNK_BYTES = 4_000_000
"""How much of a file goes in one message, either way."""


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


class LateComponent(Component):
    """One that may be imported after the page has loaded. It brings its own definition.

    A page knows only the classes that existed when it was served. Panel sends later ones, but to one page
    only, and not if they were imported in a thread, as tabs are.
    """

    _data_model: ClassVar[type]

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        return super()._get_properties(doc) | {"_defs": [_Definition(self._data_model)]}


class _Definition(Serializable):
    """The browser learns a class by decoding it."""

    def __init__(self, data_model: type) -> None:
        self._data_model = data_model

    def to_serializable(self, serializer: Serializer) -> Any:
        # In full each time, because the browser cannot resolve a reference to a class. And overwritten at
        # once, because it sends a new model back with its first event, and cannot encode a class.
        definition = Serializer().encode(self._data_model)
        return {"type": "map", "entries": [("class", definition), ("class", None)]}


class Template(pn.Template):
    def __repr__(self) -> str:
        """Panel spells out every component, again for each one that is added."""
        return "Template"
