"""Lets what is in view change first."""

from __future__ import annotations

from collections.abc import Callable
from threading import Timer
from typing import Any

from sbi_dash.ui.serving.jobs import Schedule

_SECONDS = 0.2  # About what a slow browser needs to draw the first figures.


class Afterwards:
    """Does the latest action a moment later, on the event loop. While a hand keeps moving, it does none."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._action: Callable[[], Any] | None = None

    def do(self, action: Callable[[], Any]) -> None:
        def act() -> None:
            if self._action is action:
                self._action = None
                action()

        self._action = action
        Timer(_SECONDS, self._schedule, [act]).start()

    def drop(self) -> None:
        self._action = None
