"""Files, the visitor's answers about them, and the recording that follows."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from sbi_dash.errors import InputError
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.questions import Question
from sbi_dash.spikes.readers import LoadedSpikes, load_spikes
from sbi_dash.spikes.recording import Recording
from sbi_dash.ui.loading.upload import Upload

_AFTER_PARSING = ("time_unit", "sampling_rate", "well")


@dataclass(frozen=True, eq=False)
class Draft:
    """Files that may still have questions open. `spikes` is None until they have been parsed.

    `answers` are in the order in which they were asked for, and `asked` has the questions about parsing.
    """

    title: str
    notes: tuple[str, ...] = ()
    answers: dict[str, Any] = field(default_factory=dict)
    asked: dict[str, Question] = field(default_factory=dict)
    spikes: LoadedSpikes | None = None
    upload: Upload | None = None
    example: str = ""

    @property
    def files(self) -> dict[str, Path]:
        """Where each is stored, by the name under which it was dropped."""
        return {str(path): self.upload.root / path for path in self.upload.paths} if self.upload else {}

    def answered(self, question: Question, value: Any) -> Draft:
        option = question.option
        if option not in _AFTER_PARSING:
            # Later answers were about another reading: other times may be in another unit.
            earlier = takewhile(lambda name: name not in (option, *_AFTER_PARSING), self.answers)
            answers = {name: self.answers[name] for name in earlier} | {option: value}
            asked = {name: (self.asked | {option: question})[name] for name in answers}
            return replace(self, answers=answers, asked=asked, spikes=None)
        answers = self.answers | {option: value}
        if option == "time_unit" and value != "samples":
            answers.pop("sampling_rate", None)
        return replace(self, answers=answers)

    def read(self, progress: Progress = ignore_progress) -> tuple[Draft, Dataset | Question]:
        """Go as far as the answers allow. The new draft spares parsing again."""
        draft = self
        try:
            if draft.spikes is None:
                options = {name: value for name, value in self.answers.items() if name not in _AFTER_PARSING}
                paths = list(self.files.values())
                draft = replace(self, spikes=load_spikes(paths, progress=progress, **options))
            assert draft.spikes
            recording = draft.recording()
        except Question as question:
            # A copy, since the frames of the raised one would keep the parser's arrays alive.
            return draft, Question(question.problem, question.option, question.choices)
        if not len(recording.epochs):
            raise InputError(f"{self.title}: No spike lies in the time that the file says was observed.")
        revisable = draft.spikes.revisable(self.answers.get("time_unit"), self.answers.get("sampling_rate"))
        return draft, Dataset(
            draft, recording, self.asked | {question.option: question for question in revisable}
        )

    def recording(self, bin_width: float | None = None) -> Recording:
        assert self.spikes
        answers = {name: self.answers.get(name) for name in _AFTER_PARSING}
        recording = self.spikes.recording(bin_width=bin_width, **answers)
        return replace(recording, notes=(*recording.notes, *self.notes))


@dataclass(frozen=True, eq=False)
class Dataset:
    """A recording as it was read, and the questions about it that may be answered afresh."""

    draft: Draft
    recording: Recording
    revisable: dict[str, Question]

    @property
    def title(self) -> str:
        well = self.draft.answers.get("well")
        return self.draft.title + (f", well {well}" if well else "")

    @property
    def holds_bins(self) -> bool:
        """Whether spike times depend on the bin width, as those of a 0/1 matrix do."""
        return bool(self.draft.spikes and any(part.time_unit == "bins" for part in self.draft.spikes.parts))

    def same_units_as(self, other: Dataset | None) -> bool:
        """True if only the time unit or the sampling rate differs."""
        return other is not None and other.draft.spikes is self.draft.spikes and other.title == self.title
