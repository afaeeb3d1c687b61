"""The visitor's choice of units, time and bin width, and the recording that follows from it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import param
from numpy.typing import ArrayLike

from sbi_dash.errors import InputError
from sbi_dash.spikes.epochs import disjoint
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.loading.dataset import Dataset
from sbi_dash.ui.loading.loader import loader_of
from sbi_dash.ui.serving.limits import reading_seconds
from sbi_dash.ui.visitor import Visitor

BIN_WIDTHS_MS = (0.01, 1000)


class Exclusion(NamedTuple):
    label: str
    epochs: ArrayLike


@dataclass(frozen=True, eq=False)
class Edits:
    """Times are in seconds. A bound of None is the recording's own."""

    names: frozenset[str]
    bin_width: float
    start: float | None = None
    stop: float | None = None
    excluded: tuple[Exclusion, ...] = ()

    @classmethod
    def none(cls, recording: Recording) -> Edits:
        return cls(frozenset(recording.names), recording.bin_width)

    def applied_to(self, whole: Recording) -> Recording:
        # Beyond its ends nothing is known to have been recorded, so a range can only narrow it.
        first, last = span_of(whole)
        start = self.start if self.start is not None and self.start > first else None
        stop = self.stop if self.stop is not None and self.stop < last else None
        recording = whole.select(self.names).between(start, stop)
        for exclusion in self.excluded:
            recording = recording.excluding(exclusion.epochs)
        if not len(recording.epochs):
            raise InputError(
                f"That would leave no time. The recording runs from {first:,.7g} to {last:,.7g} s."
            )
        return recording


def span_of(recording: Recording) -> tuple[float, float]:
    return float(recording.epochs[0, 0]), float(recording.epochs[-1, 1])


class Editor(param.Parameterized):
    """Keeps `visitor.recording` in step with the edits. An edit that cannot be made is taken back."""

    edits = param.Parameter(doc="The latest `Edits`, or None while nothing is loaded.")
    whole = param.Parameter(doc="The recording as read, at the chosen bin width.")
    problem = param.String(doc="Why the latest edit was taken back.")

    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        self.loader = loader_of(visitor)
        self._visitor, self._job = visitor, visitor.job("Selecting")
        self._dataset: Dataset | None = None
        self._made: Edits | None = None
        self._job.param.watch(lambda event: self._refuse(event.new) if event.new else None, "error")
        self.loader.param.watch(self._start_afresh, "dataset")
        self._start_afresh()

    def select(self, names: Collection[str], selected: bool) -> None:
        chosen = self.edits.names
        self._change(names=chosen.union(names) if selected else chosen.difference(names))

    def select_as_read(self) -> None:
        self._change(names=frozenset(self.whole.names))

    def keep(self, start: float | None, stop: float | None) -> None:
        self._change(start=start, stop=stop)

    def exclude(self, epochs: ArrayLike, label: str = "") -> None:
        try:
            (start, stop), *_ = joined = disjoint(epochs)
        except InputError as error:
            self.problem = str(error)
            return
        first, last = span_of(self.whole)
        if joined[-1, 1] <= first or start >= last:
            self.problem = f"That lies outside the recording, which runs from {first:,.7g} to {last:,.7g} s."
        elif not any(np.array_equal(joined, earlier.epochs) for earlier in self.edits.excluded):
            exclusion = Exclusion(label or f"{start:,.7g} to {stop:,.7g} s", joined)
            self._change(excluded=(*self.edits.excluded, exclusion))

    def restore(self, index: int) -> None:
        self._change(excluded=tuple(item for at, item in enumerate(self.edits.excluded) if at != index))

    def set_bin_width(self, milliseconds: float) -> None:
        low, high = BIN_WIDTHS_MS
        if not low <= milliseconds <= high:
            self.problem = f"The bin width must be from {low:g} to {high:g} ms."
        elif (
            self.loader.dataset.holds_bins
        ):  # Every spike moves, so the chosen times would mean other spikes.
            self._change(bin_width=milliseconds / 1000, start=None, stop=None, excluded=())
        else:
            self._change(bin_width=milliseconds / 1000)

    def _start_afresh(self, *_: Any) -> None:
        dataset, earlier = self.loader.dataset, self.edits
        if dataset is None:
            return
        same_units = dataset.same_units_as(self._dataset)
        self._job.drop()
        self._dataset, self._made = dataset, Edits.none(dataset.recording)
        self.param.update(edits=self._made, whole=dataset.recording, problem="")
        if same_units:
            self._change(names=earlier.names, bin_width=earlier.bin_width)

    def _change(self, **changes: Any) -> None:
        edits, known, draft = replace(self.edits, **changes), self.whole, self.loader.dataset.draft

        def apply(_: Any) -> tuple[Recording, Recording]:
            whole = known if known.bin_width == edits.bin_width else draft.recording(edits.bin_width)
            return whole, edits.applied_to(whole)

        def publish(recordings: tuple[Recording, Recording]) -> None:
            self._made = edits
            self.whole, self._visitor.recording = recordings

        self.param.update(edits=edits, problem="")
        rebuilt = known.bin_width != edits.bin_width
        self._job.start(apply, publish, seconds=reading_seconds(known) if rebuilt else 0)

    def _refuse(self, problem: str) -> None:
        self.param.update(edits=self._made, problem=problem)
