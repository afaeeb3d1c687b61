"""A finished table and its file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.errors import InputError
from sbi_dash.inference.features import Floats
from sbi_dash.inference.tables.spec import FORMAT_VERSION, TableSpec
from sbi_dash.parallel.archives import UNREADABLE, load_arrays, save_arrays


@dataclass(frozen=True, eq=False)
class Table:
    """Each of the `figures` has `p` along its first axis and `spec.lengths` along its second."""

    spec: TableSpec
    p: Floats
    figures: dict[str, NDArray[Any]]

    def at_length(self, name: str, steps: int, *, extrapolate: bool) -> Floats:
        """A figure at any T. Biases and sampling variances are linear in 1/T, so that is the scale used.

        Past the longest simulated length the line is continued, or else its last value is held.
        """
        lengths = self.spec.lengths
        upper = int(np.clip(np.searchsorted(lengths, steps), 1, len(lengths) - 1))
        short, long = self.figures[name][:, upper - 1], self.figures[name][:, upper]
        share = (1 / steps - 1 / lengths[upper]) / (1 / lengths[upper - 1] - 1 / lengths[upper])
        return long + share * (short - long) if share > 0 or (share < 0 and extrapolate) else long

    def save(self, path: Path) -> None:
        header = {"format_version": FORMAT_VERSION, "spec": self.spec.to_json(), "lengths": self.spec.lengths}
        save_arrays(path, header | {"p": self.p} | self.figures)

    @classmethod
    def load(cls, path: Path) -> Table:
        try:
            arrays = load_arrays(path)
            version = int(arrays.pop("format_version"))
            if version == FORMAT_VERSION:
                del arrays["lengths"]
                return cls(TableSpec.from_json(str(arrays.pop("spec"))), arrays.pop("p"), arrays)
        except UNREADABLE as error:
            raise InputError(f"{path.name} is not a readable table: {error}") from None
        raise InputError(f"{path.name} has table format {version}. Upgrade sbi-dash to read it.")


def continued(figure: Callable[..., Floats]) -> Floats:
    """Extrapolate a figure that must stay positive, but keep a quarter of its last simulated value."""
    return np.maximum(figure(extrapolate=True), figure(extrapolate=False) / 4)
