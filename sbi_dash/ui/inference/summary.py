"""Lists of remarks."""

from __future__ import annotations

from collections.abc import Sequence

from sbi_dash.report.blocks import Bullets


def bullets(lines: Sequence[str]) -> str:
    return Bullets(lines).html()
