"""The settings that a page's address holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import param

from sbi_dash.errors import InputError
from sbi_dash.spikes.wording import shortened
from sbi_dash.ui.link_format import KEYS, read_value, write_value

_MOST_NAMED = 5


class Link(param.Parameterized):
    """Gives parameters the values of the link that opened the page, then follows them."""

    query = param.String(doc="What follows the ? in the address bar.")
    problems = param.List(doc="Sentences, in plain text, on what could not be taken from the link.")

    def __init__(self, arguments: dict[str, str] | None = None) -> None:
        super().__init__()
        self.arguments = dict(arguments or {})
        self._unread = dict(self.arguments)
        self._writers: dict[str, Callable[[], str | None]] = {}
        self._said: list[str] = []
        self._refresh()

    def bind(
        self,
        key: str,
        owner: param.Parameterized,
        name: str,
        *,
        check: Callable[[Any], Any] | None = None,
        when: Callable[[], Any] | None = None,
    ) -> None:
        """Set a number, Boolean, Selector or String from the link now, and keep the link in step with it.

        Bind after the parameter has its default and its watchers, and before any work starts. `check(value)`
        may refuse a value with an `InputError`. The link leaves a default out, unless `when` is given: then
        it holds the value exactly while `when()` is true. List a new key in `link_format.KEYS`.
        """
        parameter, initial = owner.param[name], getattr(owner, name)

        def text() -> str | None:
            value = getattr(owner, name)
            # An owner may start off the declared default, and not always at the same value.
            wanted = when() if when else not value == initial == parameter.default
            return write_value(value) if wanted and value is not None else None

        self._writers[key] = text
        if key in self._unread:
            try:
                value = read_value(self._unread.pop(key), parameter)
                if check:
                    check(value)
            except InputError as error:
                self.refuse(key, str(error))
            else:
                setattr(owner, name, value)
        owner.param.watch(self._refresh, name)
        self._refresh()

    def text(self, key: str) -> str | None:
        """What the link now holds for a key. That of a tab which has not been built stays as it came."""
        return self._writers[key]() if key in self._writers else self._unread.get(key)

    def refuse(self, key: str, reason: str) -> None:
        self.say(
            f"The link’s {key} = “{shortened(self.arguments[key], 30)}” gave way to the default. {reason}"
        )

    def say(self, sentence: str) -> None:
        self._said.append(sentence)
        self._refresh()

    def _refresh(self, *_: Any) -> None:
        texts = {key: self.text(key) for key in (*KEYS, *self._writers)}
        unknown = [f"“{shortened(key, 30)}”" for key in self._unread if key not in KEYS]
        named = ", ".join(unknown[:_MOST_NAMED]) + (" and more" if unknown[_MOST_NAMED:] else "")
        ignored = [f"The link has settings that this version does not know, and ignores: {named}."]
        self.param.update(
            query=urlencode({key: text for key, text in texts.items() if text is not None}, safe=","),
            problems=self._said + (ignored if unknown else []),
        )
