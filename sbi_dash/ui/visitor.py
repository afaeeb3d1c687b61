"""One visitor's state, which all of their tabs share."""

from __future__ import annotations

import time
from functools import partial
from typing import Any

import param

import sbi_dash as sd
from sbi_dash.errors import InputError
from sbi_dash.model.cost import affordable_steps, simulation_seconds
from sbi_dash.model.parameters import Model
from sbi_dash.progress import Progress
from sbi_dash.ui.link import Link
from sbi_dash.ui.link_format import NETWORK
from sbi_dash.ui.serving.jobs import Job, Schedule
from sbi_dash.ui.serving.limits import check_cost, round_down

SETTINGS = ["model", "steps", "seed"]
_PREVIEW_SECONDS = 0.04
_HEAD_START_SECONDS = 0.3  # On two cores, the whole run would slow down the drawing of its preview.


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
    tab = param.String("Simulate", doc="The title of the visible tab.")
    closed = param.Boolean(False, doc="Watch this to free what a visitor leaves behind.")

    def __init__(self, schedule: Schedule, arguments: dict[str, str] | None = None) -> None:
        """`arguments` are those of the link that opened the page."""
        super().__init__()
        self.link = Link(arguments)
        self._bind_settings()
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

    def _bind_settings(self) -> None:
        linked = Model()  # `model` is replaced rather than changed, so the link follows this copy.
        for name in NETWORK:
            self.link.bind(name, linked, name)
        self.link.bind("T", self, "steps")
        self.link.bind("seed", self, "seed")
        self.model = linked.replace()
        self.param.watch(lambda event: linked.param.update(event.new.settings()), "model")
        if reason := _too_costly(self.model, self.steps):
            self._shed_cost(reason)

    def _shed_cost(self, reason: str) -> None:
        """Give up as little of the link as brings it under the server's cap."""
        defaults = Model().settings()
        for keys in (["T"], ["n"], ["T", "n"], ["T", *NETWORK]):
            model = self.model.replace(**{key: defaults[key] for key in keys if key != "T"})
            steps = Visitor.steps if "T" in keys else self.steps
            if not _too_costly(model, steps):
                given = [key for key in keys if self.link.text(key) is not None]
                self.param.update(model=model, steps=steps)
                for key in given:
                    self.link.refuse(key, reason if key == given[-1] else "")
                return

    def _simulate(self, *_: Any) -> None:
        request = (self.model.settings(), self.steps, self.seed)
        if not self.wants_run or request == self._requested:
            return
        self._requested = request
        self.refusal = _too_costly(self.model, self.steps)
        if self.refusal:
            self.simulation.drop("Too costly to simulate. The results are for earlier settings.")
            return
        delay = _HEAD_START_SECONDS if self._preview_steps else 0
        work = partial(_run, self.model, self.steps, self.seed, delay=delay)
        self.simulation.start(work, self._finish, seconds=simulation_seconds(self.model, self.steps))
        self._preview()

    @property
    def _preview_steps(self) -> int:
        """0 for a run that is too short to need a preview."""
        steps = round_down(affordable_steps(self.model, _PREVIEW_SECONDS))
        return steps if 100 <= steps <= self.steps / 6 else 0

    def _preview(self, *_: Any) -> None:
        """While a long run is under way, show its start."""
        self._previewing.drop()
        if not self.simulation.running:
            self.preview = None
        elif steps := self._preview_steps:
            work = partial(_run, self.model, steps, self.seed)
            self._previewing.start(work, lambda run: self.param.update(preview=run))

    def _finish(self, run: sd.Run) -> None:
        self._previewing.drop()
        self.param.update(run=run, preview=None)


def _too_costly(model: Model, steps: int) -> str:
    try:
        check_cost(model, steps)
    except InputError as error:
        return str(error)
    return ""


def _run(model: Model, steps: int, seed: int, progress: Progress, delay: float = 0) -> sd.Run:
    time.sleep(delay)
    run = sd.simulate(model, steps=steps, seed=seed, record=0, progress=progress)
    _ = run.state == "died out" and run.last_spike  # Both are cached here, off the event loop.
    return run
