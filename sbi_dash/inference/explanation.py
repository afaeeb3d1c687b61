"""A fit in plain words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sbi_dash.inference import wording
from sbi_dash.inference.findings import BLIND_SPOTS
from sbi_dash.inference.methods import DEFAULT, PAPER_UNITS

if TYPE_CHECKING:
    from sbi_dash.inference.fit import Fit


def headline(fit: Fit) -> str:
    asked, verdict = fit.question, wording.VERDICTS[fit.verdict]
    given = wording.assumptions(asked.model, asked.w_known)
    if fit.p is None or fit.interval is None:
        return f"{verdict}: given {given}, {fit.reason}, so there is no estimate."
    doubtful = asked.w_known and fit.surface_at_hand and fit.surface_at_hand.excludes(asked.model.w)
    doubt = " But the data favour another w." if doubtful else ""
    return f"{verdict}: p = {wording.estimate(fit.p, fit.interval, asked.level)}, given {given}.{doubt}"


def remarks(fit: Fit) -> list[str]:
    if fit.npw is None:
        return []
    asked = fit.question
    lines = [f"The data determine n·p·w = {fit.npw:.3g}. Assume twice the n or w, and p about halves."]
    if fit.w and fit.w_interval:
        lines.append(f"w = {wording.estimate(fit.w, fit.w_interval, asked.level)}.")
    elif fit.interval_unknown_w:
        lines.append(f"With w unknown, the interval for p is {wording.span(fit.interval_unknown_w)}.")
    else:
        lines.append(f"There is no interval with w unknown: {why_no_unknown_w(fit)}.")
    if fit.interval_unknown_w and fit.surface_at_hand:
        rough = fit.surface_at_hand.from_rates_alone().profile
        lines.append(
            "With w unknown the fine shape of the intervals counts, and one missed spike in a thousand "
            "can lower p by a third. The rates alone are safe from that, and "
            + (f"give {wording.span(rough.interval)}." if rough.bounded else "do not bound p.")
        )
    if asked.method != DEFAULT and len(asked.data.names) > PAPER_UNITS:
        lines.append("With this many units the paper's interval is too narrow: they share one graph.")
    return [*lines, BLIND_SPOTS]


def why_no_unknown_w(fit: Fit) -> str:
    if surface := fit.surface_at_hand:
        return "these data do not bound p" if surface.check.passed else "the check fails at the best w"
    return "it needs more tables" if fit.question.lacks_weight_tables else "no tables cover this w and rate"


def advice(fit: Fit) -> list[str]:
    if fit.verdict == "too-little-data":
        return [
            "Record more units or for longer. Near an end of the table's range, that takes the most data."
        ]
    if fit.verdict == "out-of-range" and not fit.findings:
        return ["Try the default method, which reaches beyond the paper's grid."]
    return list(dict.fromkeys(line for finding in fit.findings for line in finding.advice))
