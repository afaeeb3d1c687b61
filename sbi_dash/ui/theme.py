"""Light and dark, and the files that give the page its look."""

from __future__ import annotations

from dataclasses import asdict
from functools import cache
from importlib.resources import files

import param

from sbi_dash.assets import asset
from sbi_dash.plots.style import DARK, FONT, LIGHT, Palette
from sbi_dash.ui.lean import Component


@cache
def component_css() -> str:
    names = (file.name for file in (files("sbi_dash") / "data").iterdir())
    return "\n".join(asset(name) for name in sorted(names) if name.endswith("components.css"))


def page_css() -> str:
    def variables(palette: Palette) -> str:
        return "".join(f"--{name}: {colour};" for name, colour in asdict(palette).items())

    light = f":root, .paper {{ color-scheme: light; --font: {FONT}; {variables(LIGHT)} }}"
    dark = f":root[data-theme=dark] {{ color-scheme: dark; {variables(DARK)} }}"
    return "\n".join([light, dark, asset("page.css")])


class ThemeSwitch(Component):
    """Changes the theme in place. The browser remembers the choice and tells the server."""

    dark = param.Boolean(False)

    _esm = asset("theme-switch.js")
