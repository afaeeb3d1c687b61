"""Panel 1.9, the last for Python 3.11, can leave an update unsent until the page's next one."""

from __future__ import annotations

from functools import cache
from typing import Any

from panel.io import document


@cache
def mend_outbox() -> None:
    """A message that is queued during a write finds the queue marked as done once its own turn comes."""
    panel: Any = document
    if not hasattr(panel, "_WRITE_MSGS"):
        return
    dispatch = panel._dispatch_msgs

    async def dispatch_what_is_queued(page: Any) -> None:
        if page in panel._WRITE_MSGS:
            panel._WRITE_BLOCK[page] = True
        await dispatch(page)

    panel._dispatch_msgs = dispatch_what_is_queued
