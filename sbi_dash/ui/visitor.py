"""One visitor's state, which all of their tabs share."""

from __future__ import annotations

from functools import partial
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
    recording = param.Parameter(doc="The loaded `Recording` with its present selection and epochs, or None.")
    recording_title = param.String(doc="Names where that recording came from.")
    loaded = param.Parameter(doc="Changes exactly when other data are loaded.")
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
        self.simulation.param.watch(self._preview, ["cancelled", "error"])

    def job(self, label: str) -> Job:
        self._jobs.append(Job(label, self.schedule))
        return self._jobs[-1]

    def close(self) -> None:
        for job in self._jobs:
            with param.discard_events(job):  # There is no page left to tell.
                job.drop()
        self.closed = True

    def _simulate(self, *_: Any) -> None:
        request = (self.model.settings(), self.steps, self.seed)
        if not self.wants_run or request == self._requested:
            return
        self._requested = request
        try:
            check_cost(self.model, self.steps)
        except InputError as error:
            self.refusal = str(error)
            self.simulation.drop("Too costly to simulate. The results are for earlier settings.")
            return
        self.refusal = ""
        work = partial(_run, self.model, self.steps, self.seed)
        self.simulation.start(work, self._finish, seconds=simulation_seconds(self.model, self.steps))
        self._preview()

    def _preview(self, *_: Any) -> None:
        """While a long run is under way, show its start."""
        self._previewing.drop()
        steps = round_down(affordable_steps(self.model, _PREVIEW_SECONDS))
        if not self.simulation.running:
            self.preview = None
        elif 100 <= steps <= self.steps / 4:
            work = partial(_run, self.model, steps, self.seed)
            self._previewing.start(work, lambda run: self.param.update(preview=run))

    def _finish(self, run: sd.Run) -> None:
        self._previewing.drop()
        self.param.update(run=run, preview=None)


def _run(model: Model, steps: int, seed: int, progress: Progress) -> sd.Run:
    run = sd.simulate(model, steps=steps, seed=seed, record=0, progress=progress)
    _ = run.state == "died out" and run.last_spike  # Both are cached here, off the event loop.
    return run
