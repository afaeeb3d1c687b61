"""Graph reconstruction on the units of the present result: a separate method, in a job of its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import panel as pn
from numpy.typing import NDArray

from sbi_dash.inference import wording
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.reconstruction import (
    MAX_UNITS,
    Reconstruction,
    reconstruct,
    reconstruct_run,
    true_subgraph,
)
from sbi_dash.inference.reconstruction.cost import reconstruction_seconds
from sbi_dash.model.cost import simulation_seconds
from sbi_dash.model.run import Run
from sbi_dash.plots.connections import ConnectionChart
from sbi_dash.progress import Progress
from sbi_dash.report.blocks import Bullets, Grid, Tile
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.wording import about, counted, shortened
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.parts import Card, Notice, Tiles, figure_pane, html_pane, side_by_side, stack
from sbi_dash.ui.serving.limits import max_seconds
from sbi_dash.ui.visitor import Visitor

Truth = NDArray[np.bool_] | None

_MOST_REPLAYED_SPIKES = 30_000_000  # Each takes some 30 bytes meanwhile.
_MOST_ROWS = 10
_UNASKED_SECONDS = 2


class SecondOpinion:
    def __init__(self, visitor: Visitor) -> None:
        self._job = visitor.job("Looking for connections")
        self._job.is_detail = True
        self._source: Run | Recording | None = None
        self._names: tuple[str, ...] = ()
        self._level, self._seconds = 0.95, 0.0
        self._found: tuple[Reconstruction, Truth] | None = None

        self._prompt, self._headline = Notice(), Notice()
        self._tiles, self._table, self._remarks = Tiles(), html_pane(), html_pane()
        options = {"Look for connections": "Cross-correlate every pair of these units"}
        self._button = Buttons("Second opinion", options, lambda _: self._start(), visible=False)
        self._detected, self._true = ConnectionChart("detected connections"), ConnectionChart("true subgraph")
        self._detected_card = Card("Detected connections", figure_pane(self._detected.figure), lines=1)
        self._true_card = Card("True subgraph", figure_pane(self._true.figure), lines=1)
        self._table_card = Card("Clearest connections", self._table, lines=1)
        cards = side_by_side(self._detected_card, self._true_card, self._table_card)
        self._result = stack(self._headline, self._tiles, cards, self._remarks, visible=False)
        self._bar = JobBar(self._job, visible=False)
        self._card = Card(
            "Second opinion: graph reconstruction", self._prompt, self._button, self._bar, self._result
        )
        self.layout = self._card.layout
        self._job.param.watch(self._arrange, ["running", "cancelled", "error"])

    def show(self, fit: Fit, source: Run | Recording) -> None:
        """Only other data or other units start any work."""
        data, self._level = fit.question.data, fit.question.level
        rates, steps = data.statistics.rates, data.statistics.steps
        kept = min(len(rates), MAX_UNITS)
        if isinstance(source, Run):
            kept = min(kept, int(_MOST_REPLAYED_SPIKES / max(rates.mean() * steps, 1)))
        chosen = np.sort(np.random.default_rng(0).permutation(len(rates))[:kept])
        names = tuple(data.names[unit] for unit in chosen)
        self._card.caption.show(_caption(fit, kept))
        if source is self._source and names == self._names:
            self._paint()
            return

        self.stop()
        self._source, self._names, self._found = source, names, None
        self._seconds = reconstruction_seconds(rates[chosen], steps)
        self._seconds += simulation_seconds(source.model, steps) if isinstance(source, Run) else 0
        if kept < 2:
            few = "It takes two units to look for a connection. Raise s."
            self._offer(few if len(rates) < 2 else "This run has too many spikes to replay. Lower T.")
        elif self._seconds > max_seconds():
            self._offer(f"This would take {about(self._seconds)}, which is over the server’s limit. Lower s.")
        elif self._seconds > _UNASKED_SECONDS:
            self._offer(f"This takes {about(self._seconds)}.", button=True)
        else:
            self._start()

    def stop(self) -> None:
        """Give way to the main result. Unfinished work starts again at the next `show`."""
        if self._job.running or self._job.error:
            self._source = None
        self._job.drop()

    def _offer(self, text: str, *, button: bool = False) -> None:
        self._prompt.show(text)
        self._button.visible, self._result.visible = button, False

    def _start(self) -> None:
        source, names = self._source, self._names
        if source is None or self._seconds > max_seconds():
            return

        def work(progress: Progress) -> tuple[Reconstruction, Truth]:
            if isinstance(source, Recording):
                return reconstruct(source.select(names), progress=progress), None
            found = reconstruct_run(source, [int(name) for name in names], progress)
            return found, true_subgraph(source, found.names)

        def done(found: tuple[Reconstruction, Truth]) -> None:
            self._found = found
            self._paint()

        self._prompt.show("")
        self._button.visible, self._result.css_classes = False, ["outdated"]
        self._job.start(work, done, seconds=self._seconds)

    def _arrange(self, *_: object) -> None:
        """An earlier result stays, greyed, during quick work, so that the page does not jump."""
        job = self._job
        if job.error:
            self._result.visible = False
        if job.cancelled:
            self._offer("Cancelled.", button=True)
        self._bar.visible = bool(job.error) or (job.running and not self._result.visible)

    def _paint(self) -> None:
        if self._found is None:
            return
        found, truth = replace(self._found[0], level=self._level), self._found[1]
        self._headline.show(found.headline, "warning" if found.too_short else "info")
        self._tiles.show(*_tiles(found, truth))
        self._detected.show_detected(found, truth)
        self._true_card.layout.visible, self._table_card.layout.visible = truth is not None, truth is None
        if truth is None:
            self._detected_card.caption.show("Point at a mark for its units and its z-score.")
            listed = f"{min(found.detected, _MOST_ROWS)} of {found.detected:,}, by z-score."
            self._table_card.caption.show(listed if found.detected else "No pair stands out.")
            self._table.object = _table(found)
        else:
            false, missed = int((found.connected & ~truth).sum()), int((truth & ~found.connected).sum())
            self._true.show_truth(found, truth)
            self._detected_card.caption.show(f"Orange marks are false: {false:,} of {found.detected:,}.")
            self._true_card.caption.show(f"Hollow marks were missed: {missed:,} of {truth.sum():,}.")
        self._remarks.object = Bullets(found.remarks).html()
        self._result.param.update(visible=True, css_classes=[])

    def __panel__(self) -> pn.Column:
        return self.layout


def _caption(fit: Fit, kept: int) -> str:
    text = "A separate method, which fits no model: it counts the pairs whose cross-correlogram has a peak."
    if fit.verdict != "fits":
        text += " Its share is not the model’s p, and does not change the verdict above."
    if 2 <= kept < (units := len(fit.question.data.names)):
        text += f" It uses {kept} of the {units:,} units, drawn at random, as more would cost too much."
    return text


def _tiles(found: Reconstruction, truth: Truth) -> list[Tile]:
    interval = f"{100 * found.level:g}%: {wording.span(found.interval)}"
    share = "No estimate" if found.too_short else wording.rounded(found.p_hat, found.interval)
    tiles = [
        Tile("Detected", f"{found.detected:,}", f"of {found.pairs:,} ordered pairs"),
        Tile("Detected ÷ s(s − 1)", share, interval),
        Tile("Chance to detect", found.power_in_words, f"a connection of strength {found.strength:.2g}"),
    ]
    if truth is not None:
        true = int(truth.sum())
        tiles.append(Tile("True share here", f"{true / found.pairs:.3f}", counted(true, "connection")))
    return tiles


def _table(found: Reconstruction) -> str:
    rows = [(shortened(j), shortened(i), f"{z:.1f}") for j, i, z in found.connections[:_MOST_ROWS]]
    return Grid(["From unit", "To unit", "z"], rows).html() if rows else ""
