"""The membrane potentials of a neuron and of some that connect to it: the paper's figure 3."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from bokeh.models import ColumnDataSource, FixedTicker, Range1d
from bokeh.models.annotations import Label
from numpy.typing import NDArray

from sbi_dash.model.run import Run
from sbi_dash.plots.numbers import Columns, decoration, give_numbers
from sbi_dash.plots.raster import time_figure
from sbi_dash.plots.run_source import replayable_steps, steps_in
from sbi_dash.plots.screen import Window, time_span
from sbi_dash.plots.style import GREEN, ORANGE, no_data, set_range
from sbi_dash.progress import Progress, ignore_progress
from sbi_dash.spikes.binning import STEP_SECONDS

MAX_PARTNERS = 3
_MAX_STEPS = 5000
_OWN_HEIGHT = 2  # The neuron's own trace is taller than its partners'.


@dataclass(frozen=True, eq=False)
class Traces:
    """`neurons` has the chosen one first. Both arrays have shape (steps, neurons), with no steps if the
    window is longer than `longest` seconds."""

    neurons: list[int]
    in_degree: int
    start: int
    potentials: NDArray[np.float32]
    spikes: NDArray[np.bool_]
    longest: float

    @property
    def peak(self) -> float:
        return float(self.potentials.max(initial=0))

    def describe(self) -> str:
        shown = len(self.neurons) - 1
        partners = f"{shown} of its {self.in_degree:,} inputs" if shown < self.in_degree else "its inputs"
        who = f"with {partners} (green)" if shown else "which has no inputs"
        scale = f" Each row spans V = 0 to {self.peak:.2g}; dots are spikes." if self.peak else ""
        return f"Neuron {self.neurons[0]} (orange), {who}.{scale}"


def trace(run: Run, neuron: int, window: Window, progress: Progress = ignore_progress) -> Traces:
    inputs = run.graph.presynaptic(neuron)
    neurons = [neuron, *inputs[:MAX_PARTNERS].tolist()]
    start, stop = steps_in(run, window)
    longest = int(float(f"{min(_MAX_STEPS, replayable_steps(run)):.1g}"))
    potentials, spikes = [np.empty((0, len(neurons)), np.float32)], [np.empty((0, len(neurons)), np.bool_)]
    if stop - start <= longest:
        for raster in run.replay(start, min(stop + 1, run.steps), potentials=True):
            potentials.append(raster.potentials[:, neurons])
            spikes.append(raster.spikes()[:, neurons])
            progress(0)
    arrays = np.concatenate(potentials), np.concatenate(spikes)
    return Traces(neurons, len(inputs), start, *arrays, longest * STEP_SECONDS)


class TraceChart:
    def __init__(self, time: Range1d, height: int = 190) -> None:
        self.figure = plot = time_figure(time, "Potential V of neuron", height=height)
        plot.yaxis.ticker = plot.ygrid.ticker = FixedTicker(ticks=[])
        self._lines = ColumnDataSource(no_data("xs ys colour"), name="potentials")
        self._spikes = ColumnDataSource(no_data("x y colour"))
        self._traces: Traces | None = None
        lines = plot.multi_line(source=self._lines, color="colour", line_width=1.3, name="Potential")
        give_numbers(lines, self._numbers)
        decoration(plot.scatter(source=self._spikes, color="colour", size=4, line_color=None))
        self._hint = Label(x=12, y=height // 2, x_units="screen", y_units="screen")
        plot.add_layout(self._hint)

    def show(self, traces: Traces) -> None:
        self._traces, (steps, count) = traces, traces.potentials.shape
        floors = -np.arange(count, dtype=np.float32)
        heights = np.r_[_OWN_HEIGHT, np.ones(count - 1)] - 0.22
        colours = np.array([ORANGE] + [GREEN] * (count - 1))
        levels = (floors + heights * traces.potentials / (traces.peak or 1)).astype(np.float32)
        # A step's spikes are drawn from the V that the step before left, so each level ends at its step.
        times = (traces.start + np.arange(-1, steps)) * STEP_SECONDS
        self._lines.data = {
            "xs": [np.repeat(times, 2)[1:-1]] * count,
            "ys": list(np.repeat(levels.T, 2, axis=1)),
            "colour": colours.tolist(),
        }
        step, row = np.nonzero(traces.spikes)
        self._spikes.data = {"x": times[step + 1], "y": levels[step, row], "colour": colours[row].tolist()}
        self._hint.text = (
            "" if steps else f"Zoom in to {time_span(traces.longest)} or less to see potentials."
        )
        set_range(self.figure.y_range, floors[-1] - 0.15, _OWN_HEIGHT)
        axis = self.figure.yaxis[0]
        axis.ticker.ticks = floors.tolist()
        axis.major_label_overrides = {-row: str(neuron) for row, neuron in enumerate(traces.neurons)}

    def _numbers(self) -> Columns:
        """True potentials, where the figure stacks and scales them."""
        if (traces := self._traces) is None:
            return {}
        rows, steps = np.indices(traces.potentials.T.shape).reshape(2, -1)
        return {
            "Neuron": np.array(traces.neurons)[rows],
            "Time (s)": (traces.start + steps) * STEP_SECONDS,
            "Potential V": traces.potentials.T.ravel(),
            "Spike": traces.spikes.T.ravel().astype(int),
        }
