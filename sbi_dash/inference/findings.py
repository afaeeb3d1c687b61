"""The model check in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sbi_dash.inference.check import Check, Outcome
from sbi_dash.inference.features import Floats
from sbi_dash.spikes.wording import listed, shortened

BLIND_SPOTS = (
    "The check sees each unit's rate, interval shape and drift. It cannot see a wrong n or, with few units, "
    "a wrong w; nor whether the graph is really Erdős–Rényi (it may lack reciprocal connections, say); "
    "nor whether the units were picked at random."
)

_TIME_UNIT = "Check the time unit and the bin width: one bin stands for one step of the model."
_GAPS = "Check for gaps, trials or changes of state, and state the epochs that were really observed."
_SORTING = "Check the sorting quality: missed spikes and merged units both make intervals irregular."
_WEIGHT = (
    "Check the assumed w, or leave it unknown: it sets the spread of rates and the finer shape of intervals."
)
_VARIANT = "Consider another model: a baseline with a decay below 1 gives slower, less regular firing."


@dataclass(frozen=True)
class Finding:
    """One disagreement between data and model, the units that show it most, and what to look into."""

    topic: str
    text: str
    units: tuple[str, ...]
    advice: tuple[str, ...]

    def __str__(self) -> str:
        noun = "units" if len(self.units) > 1 else "unit"
        return f"{self.text} It shows most in {noun} {listed(self.units)}." if self.units else self.text


def failed_tests(check: Check, names: Sequence[str], bin_width: float) -> list[Finding]:
    """Most striking first. A test of one extreme unit is left out when the test of all units failed too."""
    failed = {outcome.name: outcome for outcome in check.outcomes if outcome.failed}
    for broad, narrow in (("shape", "unit shape"), ("spread", "unit rate"), ("common drift", "unit drift")):
        if broad in failed:
            failed.pop(narrow, None)
    ranked = sorted(failed.values(), key=lambda outcome: outcome.p_value)
    return [_describe(outcome, check, names, bin_width) for outcome in ranked]


def rate_out_of_range(check: Check, names: Sequence[str], bin_width: float) -> list[Finding]:
    """Beyond its table the check has no exact law, so only what no tabulated p comes near is told."""
    features, table = check.comparison.features, check.comparison.reference.figures
    rates = features.rates / bin_width
    low, high = table["rate"].min() / bin_width, table["rate"].max() / bin_width
    slow = rates.mean() < (low + high) / 2
    text = (
        f"The units fire at {rates.mean():.3g} Hz on average (median {np.median(rates):.3g} Hz), too "
        f"{'slowly' if slow else 'fast'} for this model. Its mean rate tells p only "
        f"from {low:.3g} to {high:.3g} Hz."
    )
    distance = (low - rates) if slow else (rates - high)
    findings = [
        Finding(
            "Rates",
            text,
            _leading(distance.clip(0), names, 0),
            (_TIME_UNIT, _GAPS, _VARIANT if slow else _WEIGHT),
        )
    ]
    model_cvs = table["cv"][table["busy"] > 0]
    if len(features.cvs) and len(model_cvs) and np.median(features.cvs) > 1.3 * model_cvs.max():
        text = (
            f"The intervals are too irregular: their median CV is {np.median(features.cvs):.2f}, "
            f"and the model's is at most {model_cvs.max():.2f} over that range."
        )
        busy = np.array(names)[features.busy].tolist()
        findings.append(Finding("Intervals", text, _leading(features.cvs, busy, 0), (_GAPS, _SORTING)))
    return findings


def _describe(outcome: Outcome, check: Check, names: Sequence[str], bin_width: float) -> Finding:
    features, expected = check.comparison.features, check.comparison.expected
    units, ratio = _leading(outcome.scores, names, 2), outcome.ratio
    furthest = shortened(names[int(np.abs(outcome.scores).argmax())])
    match outcome.name:
        case "shape":
            text = (
                f"The intervals are {'more' if ratio > 1 else 'less'} regular than the model's "
                f"at the same rates: their gamma shape is {_by(ratio)}."
            )
            if abs(ratio - 1) < 0.05:
                text += " That is little, but more than chance in so much data."
                return Finding("Intervals", text, units, (_WEIGHT, _SORTING))
            text += f" The median CV is {np.median(features.cvs):.2f}, and {expected['cv']:.2f} in the model."
            return Finding("Intervals", text, units, (_SORTING, _TIME_UNIT, _GAPS, _VARIANT))
        case "unit shape":
            text = f"The gamma shape of unit {furthest} is {_by(ratio)} than the model's at its rate."
            return Finding("Intervals", text, units, (_SORTING, _GAPS))
        case "spread":
            rates = features.rates / bin_width
            text = (
                f"The rates, from {rates.min():.3g} to {rates.max():.3g} Hz, differ "
                f"{'more' if ratio > 1 else 'less'} than the model's at the same mean rate: "
                f"their spread is {_by(ratio)}."
            )
            return Finding("Spread of rates", text, units, (_WEIGHT, _SORTING))
        case "unit rate":
            mean = expected["rate"] / bin_width
            rate = features.rates[np.abs(outcome.scores).argmax()] / bin_width
            text = (
                f"Unit {furthest} fires at {rate:.3g} Hz, which is very rare in a network at {mean:.3g} Hz."
            )
            return Finding("Rates", text, units, (_SORTING,))
    who = "The units' summed rate changes" if outcome.name == "common drift" else "The units' rates change"
    text = f"{who} over the recording {ratio:.3g} times as much as the intervals explain in the model."
    return Finding("Drift", text, units, (_GAPS, _SORTING))


def _by(ratio: float) -> str:
    if ratio >= 2:
        return f"{ratio:.3g} times higher"
    return f"{float(f'{100 * abs(ratio - 1):.2g}'):g}% {'higher' if ratio > 1 else 'lower'}"


def _leading(scores: Floats, names: Sequence[str], least: float) -> tuple[str, ...]:
    """Up to five units, furthest first."""
    return tuple(names[unit] for unit in np.argsort(-np.abs(scores))[:5] if abs(scores[unit]) > least)
