"""What a file leaves open, as a small form."""

from __future__ import annotations

from typing import Any

import param

from sbi_dash.assets import asset
from sbi_dash.spikes.questions import Question
from sbi_dash.spikes.readers.time_units import UNIT_NAMES
from sbi_dash.spikes.wording import shortened
from sbi_dash.ui.lean import LateComponent
from sbi_dash.ui.loading.loader import Loader

_TITLES = {
    "time_unit": "What unit are the times in?",
    "sampling_rate": "What was the sampling rate?",
    "well": "Which well?",
    "layout": "How is the table arranged?",
    "unit_column": "Which column names the units?",
    "time_column": "Which column holds the times?",
    "decimal": "Which is the decimal mark?",
    "variable": "Where are the spikes?",
}


class QuestionForm(LateComponent):
    """A button for each choice, with what it implies. None is preselected, for that would be a guess."""

    form = param.Dict()

    _esm = asset("question-form.js")

    def __init__(self, loader: Loader) -> None:
        super().__init__(sizing_mode="stretch_width", margin=0)
        self._loader = loader
        loader.param.watch(self._follow, "question")
        self._follow()

    def _follow(self, *_: Any) -> None:
        question = self._loader.question
        self.param.update(form=_form(question) if question else {}, visible=bool(question))

    def _handle_msg(self, data: Any) -> None:
        question = self._loader.question
        if question is None:
            return
        match data:
            case "cancel":
                self._loader.cancel()
            case ["choose", question.option, int(index)] if 0 <= index < len(question.choices):
                self._loader.answer(question.choices[index].value)
            case ["type", "sampling_rate" as option, int(rate) | float(rate)] if option == question.option:
                self._loader.answer(rate)


def _form(question: Question) -> dict[str, Any]:
    def label(value: Any) -> str:
        if question.option == "time_unit":
            return UNIT_NAMES[value].capitalize()
        return f"{value:,} Hz" if question.option == "sampling_rate" else shortened(str(value))

    return {
        "option": question.option,
        "title": _TITLES[question.option],
        "problem": question.problem,
        "choices": [[label(value), description] for value, description in question.choices],
    }
