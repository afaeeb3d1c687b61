"""`infer`: check the model, then estimate p."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sbi_dash.inference.check import run_check
from sbi_dash.inference.default_method import DefaultLikelihood
from sbi_dash.inference.discrepancy import Comparison
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.methods import DEFAULT
from sbi_dash.inference.paper_method import PaperLikelihood
from sbi_dash.inference.question import Question
from sbi_dash.inference.reference import Reference, reference_at
from sbi_dash.inference.tables.store import get_table
from sbi_dash.inference.unknown_weight import fit_surface
from sbi_dash.progress import Progress, ignore_progress, part_of
from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.statistics import Sample


def infer(
    recording: Recording | Sample,
    *,
    n: int = 1000,
    w: float | None = 0.01,
    level: float = 0.95,
    method: str | None = None,
    progress: Progress = ignore_progress,
    **variant: Any,
) -> Fit:
    """Check whether the model can have produced a recording and, if so, estimate p.

    Parameters
    ----------
    recording
        Its selected units are taken to be a random sample of the network.
    n, w
        The assumed size and synaptic weight. `w=None` estimates w too.
    level
        Of the confidence interval. The model check is always at 1%.
    method
        "rate-gaussian", "rate-histogram", "shape-gaussian" or "shape-histogram" for the paper's estimators.
    progress
        Called while a missing table is built. An exception that it raises stops the build.
    **variant
        Other settings of `Model`, such as `baseline` and `decay`.
    """
    return answer(Question.ask(recording, n=n, w=w, method=method, level=level, **variant), progress)


def answer(question: Question, progress: Progress = ignore_progress) -> Fit:
    if not question.w_known:
        return _with_unknown_w(question, progress)
    tables = [
        get_table(spec, part_of(progress, i, len(question.specs))) for i, spec in enumerate(question.specs)
    ]
    fit = by_default_method(question, reference_at(tables[0], question.steps))
    if question.method == DEFAULT:
        return fit
    likelihood = PaperLikelihood.of(question.method, question.data.statistics, tables[1])
    return replace(fit, likelihood=likelihood, curve=likelihood.curve(question.level))


def by_default_method(question: Question, reference: Reference) -> Fit:
    rate_curve = DefaultLikelihood(question.features.activity, reference).curve(question.level)
    comparison = Comparison(question.features, question.steps, reference, rate_curve.p_hat)
    shape = comparison.shape()
    likelihood = DefaultLikelihood(question.features.activity, reference, *comparison.shape_hint(shape))
    check = run_check(comparison, comparison.spread(), shape)
    return Fit(question, likelihood, likelihood.curve(question.level), rate_curve, check)


def _with_unknown_w(question: Question, progress: Progress) -> Fit:
    references = question.weight_references(progress)
    surface = fit_surface(question.features, question.steps, references, question.level)
    if surface is None:  # Hardly any w gives this rate: show the table that comes closest.
        fits = [by_default_method(question, reference) for reference in references.values()]
        return max(fits, key=lambda fit: (fit.curve.at_edge, fit.curve.maximum))
    likelihood = DefaultLikelihood(question.features.activity, surface.check.comparison.reference)
    return Fit(
        question, likelihood, surface.profile, likelihood.curve(question.level), surface.check, surface
    )
