"""A custom component that may be imported after the page has loaded."""

from __future__ import annotations

from typing import Any, ClassVar

from bokeh.core.serialization import Serializable, Serializer

from sbi_dash.ui.lean import Component


class LateComponent(Component):
    """Brings its own definition, since a page knows only the classes that existed when it was served.

    Panel does the same, but for one page only, and not for classes imported in a thread, as tabs are.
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
