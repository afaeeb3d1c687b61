"""A fit together with where its data came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.inference.fit import Fit
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import Run
from sbi_dash.spikes.epochs import complement, intersection
from sbi_dash.spikes.recording import Recording


@dataclass(frozen=True, eq=False)
class Origin:
    """How a recording was loaded.

    Attributes
    ----------
    as_read
        Before any choice of units or time.
    files
        Each file or folder by the name that its owner knows, and where it is now.
    options
        The keywords for `read_spikes`.
    example
        Its name in `EXAMPLES`, if it is one.
    """

    title: str
    as_read: Recording
    files: Mapping[str, Path] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    example: str = ""

    def time_left_out(self, recording: Recording) -> NDArray[np.float64]:
        """Stretches in seconds. One at either end may reach to infinity."""
        return intersection(self.as_read.stated_epochs, complement(recording.stated_epochs))


@dataclass(frozen=True, eq=False)
class Analysis:
    """The fit may use only some of the source's units. `origin` is None for data made in Python."""

    fit: Fit
    source: Run | Recording
    origin: Origin | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.fit.question.data.names

    @property
    def available(self) -> int:
        """How many units there were to draw from."""
        return self.source.model.n if isinstance(self.source, Run) else len(self.source.names)

    @property
    def truth(self) -> Model | None:
        return self.source.model if isinstance(self.source, Run) else None

    @property
    def title(self) -> str:
        if isinstance(self.source, Run):
            return f"Simulation with seed {self.source.seed}"
        return self.origin.title if self.origin else "A recording"
