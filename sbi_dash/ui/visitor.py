"""One visitor's state, which all of their tabs share."""

from __future__ import annotations

from typing import Any

import param

import sbi_dash as sd
from sbi_dash.errors import InputError
from sbi_dash.model.cost import affordable_steps, simulation_seconds
from sbi_dash.model.parameters import Model
from sbi_dash.progress import Progress
from sbi_dash.ui.jobs import Job, Schedule
from sbi_dash.ui.limits import check_cost, round_down

SETTINGS = ["model", "steps", "seed"]
_PREVIEW_SECONDS = 0.08


class Visitor(param.Parameterized):
    """The network's settings and the latest run. Give `model` a new value rather than changing it."""

    model = param.ClassSelector(class_=Model, default=Model())
    steps = param.Integer(
        100_000,
        bounds=(10, 10**9),
        label="Time steps T",
        doc="How long the network runs. A step stands for 1 ms.",
    )
    seed = param.Integer(
        1, bounds=(0, 2**32 - 1), label="Seed", doc="The same seed gives the same graph and the same spikes."
    )
    run = param.Parameter(doc="The latest finished `Run`. Its own model may be older than `model`.")
    preview = param.Parameter(doc="The start of a long run that is under way, or None.")
    wants_run = param.Boolean(False, doc="Nothing is simulated while no visible tab needs it.")
    refusal = param.String(doc="Why the settings are not being simulated.")
    tab = param.String(doc="The title of the visible tab.")
    closed = param.Boolean(False, doc="Watch this to free what a visitor leaves behind.")

    def __init__(self, schedule: Schedule) -> None:
        super().__init__()
        self.schedule = schedule
        self._jobs: list[Job] = []
        self._requested: tuple[Any, ...] = ()
        self.simulation = self.job("Simulating")
        self._previewing = self.job("Previewing")
        self.param.watch(self._simulate, [*SETTINGS, "wants_run"])
        self.simulation.param.watch(self._end_preview, ["cancelled", "error"])

    def job(self, label: str) -> Job:
        self._jobs.append(Job(label, self.schedule))
        return self._jobs[-1]

    def close(self) -> None:
        for job in self._jobs:
            with param.discard_events(job):  # There is no page left to tell.
                job.drop()
        self.closed = True

    def _simulate(self, *_: Any) -> None:
        model, steps, seed = self.model, self.steps, self.seed
        request = (model.settings(), steps, seed)
        if not self.wants_run or request == self._requested:
            return
        self._requested = request
        self._previewing.drop()
        try:
            check_cost(model, steps)
        except InputError as error:
            self.refusal = str(error)
            self.simulation.drop("Too costly to simulate. The results are for earlier settings.")
            return
        self.refusal = ""

        def simulate(length: int, progress: Progress) -> sd.Run:
            run = sd.simulate(model, steps=length, seed=seed, record=0, progress=progress)
            _ = run.state == "died out" and run.last_spike  # Both are cached here, off the event loop.
            return run

        first = round_down(affordable_steps(model, _PREVIEW_SECONDS))
        if 100 <= first <= steps / 4:
            self._previewing.start(
                lambda progress: simulate(first, progress), lambda run: self.param.update(preview=run)
            )
        self.simulation.start(
            lambda progress: simulate(steps, progress), self._finish, seconds=simulation_seconds(model, steps)
        )

    def _finish(self, run: sd.Run) -> None:
        self._previewing.drop()
        self.param.update(run=run, preview=None)

    def _end_preview(self, *_: Any) -> None:
        if not self.simulation.running:
            self._previewing.drop()
            self.preview = None
