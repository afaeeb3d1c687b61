"""The report of one inference, whatever its verdict."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sbi_dash.errors import InputError
from sbi_dash.inference.fit import Fit
from sbi_dash.model.run import Run
from sbi_dash.report import methods, summary
from sbi_dash.report.analysis import Analysis
from sbi_dash.report.attempts import Attempt, attempt_blocks
from sbi_dash.report.blocks import Block, Bullets, Callout, Code, TileRow
from sbi_dash.report.contrast_charts import SIDES, Contrast, ContrastCharts
from sbi_dash.report.data_sections import data_sections
from sbi_dash.report.estimate_charts import EstimateCharts
from sbi_dash.report.page import Section, html_page
from sbi_dash.report.snippets import inference_code
from sbi_dash.report.spike_pictures import raster_picture
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import Sample
from sbi_dash.spikes.wording import counted


def write_report(fit: Fit, path: str | os.PathLike[str], *, run: Run | None = None) -> None:
    """Write a fit's report as one HTML file, which opens offline.

    A fit of `run.sample()` holds no spike times, so it needs that `run`.
    """
    data = fit.question.data
    source = data if isinstance(data, Recording) else run
    if source is None or (isinstance(source, Run) and not _is_drawn_from(data, source)):
        raise InputError("This fit is of a run's sample. Give that run too: write_report(..., run=run).")
    Path(path).write_bytes(inference_report(Analysis(fit, source), code=False))


def _is_drawn_from(sample: Recording | Sample, run: Run) -> bool:
    counts = dict(zip(map(str, range(run.model.n)), run.counts.sum(axis=0).tolist(), strict=True))
    own = sample.statistics
    return own.steps == run.steps and own.counts.tolist() == [counts.get(name) for name in sample.names]


def inference_report(
    analysis: Analysis, tried: Sequence[Attempt] | None = None, *, code: bool = True
) -> bytes:
    """`tried` is every setting that was tried on this recording, the present one included.

    There is no `code` for data from Python, which may have been made in any way.
    """
    fit, simulated = analysis.fit, isinstance(analysis.source, Run)
    others = len(tried) - 1 if tried else 0
    verdict: list[Block] = [summary.verdict(fit)]
    if others:
        text = f"It was chosen beside {counted(others, 'other setting')}. See “Settings tried” below."
        verdict.append(Callout(text, "info", "This is not the only analysis of these data."))
    sections = [
        *(_estimate if fit.verdict == "fits" else _disagreement)(analysis, verdict),
        Section("Model check", [] if fit.off_table else [summary.TESTS_CAPTION, summary.tests(fit)]),
        Section("Settings", [methods.settings(fit.question)]),
        Section("Settings tried", [] if simulated else attempt_blocks(analysis, tried)),
        *data_sections(analysis),
        Section("Methods", [methods.paragraph(fit, others), methods.CITATION]),
        Section("Code", [Code(inference_code(analysis))] if code else []),
    ]
    subtitle = f"{analysis.title} · {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    # A file's name need not be valid Unicode.
    return html_page("Inference report", sections, subtitle=subtitle).encode(errors="replace")


def _estimate(analysis: Analysis, verdict: list[Block]) -> list[Section]:
    fit, truth = analysis.fit, analysis.truth
    pictures = EstimateCharts().show(fit, truth)
    if not fit.surface_at_hand:
        del pictures["surface"]
    tiles = TileRow(summary.tiles(fit, truth.p if truth else None, analysis.available))
    return [Section("Result", [*verdict, tiles, Bullets(fit.remarks), *pictures.values()])]


def _disagreement(analysis: Analysis, verdict: list[Block]) -> list[Section]:
    """Without the likelihood, whose peak a reader would take for an estimate."""
    fit, contrast = analysis.fit, Contrast.of(analysis.fit, analysis.source)
    rates, regularity, intervals = ContrastCharts().show(contrast)
    rasters = [
        raster_picture(*view, *side) for view, side in zip(contrast.rasters(), SIDES.items(), strict=True)
    ]
    wide = replace(intervals, wide=True)
    observed = "{}: {}, {}.".format(*summary.observed(fit, analysis.available))
    return [
        Section("Result", [*verdict, observed, Bullets(fit.findings)]),
        Section("What to check", [Bullets(fit.advice)]),
        Section("The data beside the nearest model", [rates, regularity, *rasters, wide]),
    ]
