"""What only the user can settle, in a form that both a terminal and a dashboard can show."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from sbi_dash.errors import InputError

_CHOICES_IN_MESSAGE = 100


class Choice(NamedTuple):
    value: Any
    description: str


class Question(InputError):
    """The file can be read in several ways. Read it again with `option` set to a choice's value.

    Attributes
    ----------
    problem
        What is unknown, in plain text without the names of options.
    option
        The keyword of `read_spikes` that settles it.
    choices
        The possible answers. For `sampling_rate` they are only examples.
    """

    def __init__(self, problem: str, option: str, choices: Iterable[Choice]) -> None:
        self.problem, self.option, self.choices = problem, option, tuple(choices)
        super().__init__(problem, option, self.choices)

    def __str__(self) -> str:
        lines = [f"  {value}: {description}" for value, description in self.choices[:_CHOICES_IN_MESSAGE]]
        return "\n".join([f"{self.problem} Give {option_names(self.option)}:", *lines])


def option_names(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')} (in Python, {keyword}=)"
