"""One screenful of spikes, and what a raster asks of whatever holds them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sbi_dash.cached import cached_property
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.wording import counted, duration

MAX_SPIKES = 12_000
"""With more than this in view, the raster shows density."""
MAX_COLUMNS, MAX_BANDS = 400, 200


class Window(NamedTuple):
    """Seconds `start` to `stop`, and rows `low` up to but not including `high`."""

    start: float
    stop: float
    low: int
    high: int

    def inside(self, whole: Window) -> Window:
        """The window of this size, or as near as fits, that lies within `whole`."""
        width, rows = self.stop - self.start, max(self.high - self.low, 1)
        start = max(min(self.start, whole.stop - width), whole.start)
        low = max(min(self.low, whole.high - rows), whole.low)
        return Window(start, min(start + width, whole.stop), low, min(low + rows, whole.high))

    def zoomed(self, time: float = 1, rows: float = 1) -> Window:
        """So many times as large, about the same centre."""
        grow = (self.stop - self.start) * (time - 1) / 2
        count = math.ceil((self.high - self.low) * rows)
        low = (self.low + self.high - count) // 2
        return Window(self.start - grow, self.stop + grow, low, low + count)

    @property
    def band(self) -> int:
        """How many rows share a line of the density image."""
        return math.ceil((self.high - self.low) / MAX_BANDS)

    def band_means(self, rows: NDArray) -> NDArray[np.float64]:
        """Average an array with a line for each row in view, to one with a line for each band."""
        firsts = np.arange(0, len(rows), self.band)
        return np.add.reduceat(rows, firsts, dtype=np.float64) / np.diff([*firsts, len(rows)])[:, None]


@dataclass(frozen=True, eq=False)
class Screen:
    """What a raster draws for a window.

    Attributes
    ----------
    edges
        Of the time bins, in seconds. The bins are equal, but for a shorter last one.
    density
        Shape (bands, bins), in Hz. NaN where nothing was observed.
    rate
        The mean over neurons in each bin, in Hz.
    spikes
        Times and rows, if there are few enough to draw.
    """

    window: Window
    edges: NDArray[np.float64]
    density: NDArray[np.float64]
    rate: NDArray[np.float64]
    spikes: tuple[NDArray[np.float64], NDArray[np.int64]] | None

    @cached_property
    def colour_range(self) -> tuple[float, float]:
        """The rates drawn clear and solid. From zero, a steady network would be one flat colour."""
        active = self.density[self.density > 0]
        if not len(active):
            return 0, 1
        high = float(np.quantile(active, 0.99))  # A few outliers should not make the rest faint.
        low = min(float(np.nanmin(self.density)), 0.8 * high)
        return low if low > high / 3 else 0, high


class SpikeSource(Protocol):
    noun: str
    """What a row is: "neuron" or "unit"."""
    whole: Window
    resolution: float
    """Seconds: the narrowest bin that means something."""

    def row_name(self, row: int) -> str: ...

    def close_up(self) -> Window:
        """A window in which single spikes can be told apart."""

    def screen(self, window: Window, progress: Progress = ignore_progress) -> Screen: ...


def close_up(whole: Window, rate: float, rows: int = 50) -> Window:
    """The start of `whole`, with some tens of spikes in each row that fires at `rate` Hz."""
    seconds = float(f"{40 / rate:.1g}") if rate > 0 else math.inf
    return Window(whole.start, min(whole.start + seconds, whole.stop), 0, min(rows, whole.high))


def describe(screen: Screen, source: SpikeSource) -> str:
    """Say whether spikes or density are shown, and of which rows."""
    rows, total = screen.window.high - screen.window.low, source.whole.high
    which = ("all " if rows == total else f"{rows:,} of ") + counted(total, source.noun)
    if screen.spikes is not None:
        return f"Single spikes: {len(screen.spikes[0]):,} in view, from {which}."
    cell = f"{time_span(screen.edges[1] - screen.edges[0])} × {counted(screen.window.band, source.noun)}"
    low, high = map(hertz, screen.colour_range)
    return f"Density of {which}, in cells of {cell}: clear is {low}, solid {high} or more."


def hertz(rate: float) -> str:
    return f"{rate:,.0f} Hz" if rate >= 100 else f"{rate:.3g} Hz"


def time_span(seconds: float) -> str:
    """In the seconds of the time axis, unless that would be unwieldy."""
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:,.4g} s" if seconds < 9999 else duration(seconds)
