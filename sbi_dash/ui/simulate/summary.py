"""A run in a few numbers and words."""

from __future__ import annotations

from typing import NamedTuple

from sbi_dash.model.run import Run
from sbi_dash.plots.screen import hertz, time_span
from sbi_dash.report.blocks import Tile
from sbi_dash.spikes.binning import STEP_SECONDS

LABELS = ("Network", "Inputs per neuron", "Mean rate", "Duration", "Activity")


class Alarm(NamedTuple):
    title: str = ""
    text: str = ""


def tiles(run: Run, *, preview: bool) -> list[Tile]:
    model, degrees, rates = run.model, run.graph.in_degrees, run.rates / STEP_SECONDS
    variant = " · variant" if model.variant() else ""
    length = "preview; the rest is running" if preview else f"{run.steps:,} steps · seed {run.seed}"
    values = [
        (f"{model.n:,} neurons", f"p = {model.p:g} · w = {model.w:g}{variant}"),
        (f"{degrees.mean():,.1f}", f"{degrees.sum():,} connections"),
        (hertz(rates.mean()), f"SD {hertz(rates.std())} over neurons"),
        (time_span(run.steps * STEP_SECONDS), length),
        (run.state.capitalize(), f"{run.counts.sum():,} spikes"),
    ]
    return [Tile(label, *value) for label, value in zip(LABELS, values, strict=True)]


def alarm(run: Run) -> Alarm:
    """What to say of a network whose spikes tell little about its graph."""
    if run.state == "saturated":
        return Alarm(
            "The network is saturated.",
            "Neurons fire at almost every second step, as often as the reset allows, so their rates say "
            "little about p. Lower w, p or n.",
        )
    if run.state == "died out":
        last = run.last_spike
        when = "No neuron ever fired" if last is None else f"The last spike was at step {last:,}"
        return Alarm(
            "The network died out.",
            f"{when}, and no potential is left to start another. Raise w, p or n, or set a baseline above 0 "
            "under Model variants.",
        )
    return Alarm()
