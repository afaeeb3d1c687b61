"""A job as the visitor sees it."""

from __future__ import annotations

from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.ui.lean import Component
from sbi_dash.ui.serving.jobs import Job


class JobBar(Component):
    """Progress and Cancel while a job runs, then its error if it has one. Empty otherwise."""

    status = param.Dict()

    _esm = asset("job-bar.js")

    def __init__(self, job: Job, **params: Any) -> None:
        super().__init__(**{"margin": 0} | params)
        self._job = job
        job.param.watch(self._follow, ["label", "running", "queued", "fraction", "cancelled", "error"])
        self._follow()

    def _follow(self, *_: Any) -> None:
        job = self._job
        if job.running:
            self.status = {"kind": "busy", "text": job.activity, "fraction": job.fraction, "action": "Cancel"}
        elif job.cancelled:
            text = "Cancelled. The results are for earlier settings."
            self.status = {"kind": "warning", "text": text, "action": "Run again"}
        else:
            self.status = {"kind": "error" if job.error else "idle", "text": job.error}

    def _handle_msg(self, data: Any) -> None:
        if data == "Cancel":
            self._job.cancel()
        elif self._job.cancelled:
            self._job.retry()
