"""The lesson's buttons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import panel as pn

from sbi_dash.report.blocks import element
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.parts import html_pane, stack


def actions(label: str, options: dict[str, tuple[str, Callable[[], Any]]]) -> Buttons:
    """Each button's label, with its help and what it does. The first stands out."""
    helps = {name: text for name, (text, _) in options.items()}
    look = {"css_classes": ["lesson-actions"], "sizing_mode": "stretch_width"}
    return Buttons(label, helps, lambda name: options[name][1](), **look)


def choice(parameter: Any, helps: dict[str, str] | None = None, look: str = "row") -> pn.Column:
    """A button for each value of a Selector, so that a whole room sees the alternatives."""
    owner, values = parameter.owner, parameter.get_range()
    buttons = Buttons(
        parameter.label,
        helps or dict.fromkeys(values, parameter.doc),
        lambda name: setattr(owner, parameter.name, values[name]),
        look=look,
        css_classes=["lesson-choice"],
        sizing_mode="stretch_width",
    )

    def follow(*_: Any) -> None:
        buttons.active = next(
            name for name, value in values.items() if value == getattr(owner, parameter.name)
        )

    owner.param.watch(follow, parameter.name)
    follow()
    return stack(html_pane(element("", parameter.label)), buttons, gap=3)
