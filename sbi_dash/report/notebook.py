"""Runs, recordings and fits as plots in a notebook."""

from __future__ import annotations

from html import escape

from sbi_dash.inference import wording
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.lookalike import lookalike
from sbi_dash.model.run import Run
from sbi_dash.plots.recording_source import RecordingSource
from sbi_dash.plots.run_source import RunSource
from sbi_dash.plots.screen import hertz
from sbi_dash.report import summary
from sbi_dash.report.blocks import Block, Bullets, Callout
from sbi_dash.report.contrast_charts import ContrastCharts
from sbi_dash.report.estimate_charts import EstimateCharts
from sbi_dash.report.page import bare_page
from sbi_dash.report.spike_pictures import overview
from sbi_dash.spikes.binning import STEP_SECONDS
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.summary import all_notes
from sbi_dash.spikes.wording import counted, duration


def as_html(result: Run | Recording | Fit) -> str:
    """A headline and plots, in a frame that holds all it needs and leaves the notebook's page alone."""
    if isinstance(result, Fit):
        blocks = _fit(result)
    else:
        blocks = _run(result) if isinstance(result, Run) else _recording(result)
    page, title = escape(bare_page(repr(result), blocks)), escape(repr(result))
    return f'<iframe title="{title}" style="width: 100%; height: 420px; border: 0" srcdoc="{page}"></iframe>'


def _run(run: Run) -> list[Block]:
    text = (
        f"p = {run.model.p:g}, {wording.assumptions(run.model, True)}, for {run.steps:,} steps with seed "
        f"{run.seed}. The mean rate is {hertz(run.rates.mean() / STEP_SECONDS)}."
    )
    headline = Callout(text, "info" if run.state == "active" else "warning", f"{run.state.capitalize()}:")
    return [headline, *overview(RunSource(run))]


def _recording(recording: Recording) -> list[Block]:
    text = f"{len(recording.names):,} of {counted(len(recording.units), 'unit')} selected"
    text += f", observed for {duration(recording.steps * recording.bin_width)}."
    pictures = overview(RecordingSource(recording)) if recording.names and len(recording.epochs) else []
    return [Callout(text, "info", "Recording:"), *pictures, Bullets(all_notes(recording))]


def _fit(fit: Fit) -> list[Block]:
    if fit.verdict == "fits":
        pictures = EstimateCharts().show(fit)
        return [summary.verdict(fit), pictures["curve"], pictures["sampling"], Bullets(fit.remarks)]
    contrast = ContrastCharts().show_units(fit, lookalike(fit, 1).statistics)
    return [summary.verdict(fit), *contrast, Bullets([*fit.findings, *fit.advice])]
