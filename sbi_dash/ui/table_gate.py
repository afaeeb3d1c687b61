"""Starts work that needs new reference tables, showing a high cost first."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import panel as pn
from panel.viewable import Viewer

from sbi_dash.parallel import cores
from sbi_dash.progress import Progress
from sbi_dash.spikes.wording import about
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Notice, stack
from sbi_dash.ui.serving.jobs import Job
from sbi_dash.ui.serving.lanes import HEAVY_SECONDS
from sbi_dash.ui.serving.limits import CAP_VARIABLE, max_batch_seconds, max_seconds

_UNASKED_SHARE = 0.25


class TableGate(Viewer):
    """Shows the job's progress, or the cost with a button that accepts it."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job, self._label, self._slow = job, job.label, False
        self._accept: Callable[[], None] = lambda: None
        self._cost = Notice()
        self._button = Buttons(
            "Cost",
            {"Build it": "Start the simulations"},
            lambda _: self._accept(),
            visible=False,
            css_classes=["primary"],
        )
        self._bar = JobBar(job, visible=False, css_classes=["boxed"])
        self._layout = stack(self._cost, self._button, self._bar, gap=8, visible=False)
        job.param.watch(self._arrange, ["running", "cancelled", "error"])

    def start(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], Any],
        build_seconds: float = 0,
        *,
        other_seconds: float = 0,
    ) -> bool:
        """Whether the work has started. If not, the visitor is told why."""
        cost = about(build_seconds)

        def begin() -> None:
            self.clear()
            self._job.label = (
                f"Building the reference table for this model ({cost})" if build_seconds else self._label
            )
            self._slow = bool(build_seconds) or other_seconds > HEAVY_SECONDS
            self._job.start(work, done, seconds=cores() * build_seconds + other_seconds)

        if build_seconds <= _UNASKED_SHARE * max_seconds():
            begin()
            return True
        self.clear()
        text = f"This model needs its own reference table, which takes {cost} to build and is then kept."
        if build_seconds > max_batch_seconds():
            self._cost.show(
                f"{text} That is over the server's limit: lower n, or raise {CAP_VARIABLE}.", "error"
            )
        else:
            self._cost.show(text, "warning")
            self._accept, self._button.visible = begin, True
        self._layout.visible = True
        return False

    def clear(self) -> None:
        self._job.drop()
        self._cost.show("")
        self._accept, self._button.visible, self._layout.visible = lambda: None, False, False

    def _arrange(self, *_: Any) -> None:
        """Quick work takes no room, so that the page does not jump while a slider moves."""
        job = self._job
        self._layout.visible = self._bar.visible = bool(
            job.error or job.cancelled or job.queued or (job.running and self._slow)
        )

    def __panel__(self) -> pn.Column:
        return self._layout
