"""A fit as text: the headline numbers, the findings and the check's tests."""

from __future__ import annotations

from collections.abc import Iterable

from sbi_dash.inference import wording
from sbi_dash.inference.explanation import why_no_unknown_w
from sbi_dash.inference.fit import Fit
from sbi_dash.spikes.wording import counted, duration
from sbi_dash.ui.parts import Tile, Tone, element

TONES: dict[str, Tone] = {
    "fits": "success",
    "rejected": "error",
    "out-of-range": "warning",
    "too-little-data": "warning",
}
TESTS_CAPTION = "Together these tests reject a true model about once in a hundred times."
_TESTS = {
    "shape": "Interval shape at the given rates",
    "spread": "Spread of rates",
    "common drift": "Drift of the summed rate",
    "unit drift": "Drift of single units",
    "unit rate": "Rate of the furthest unit",
    "unit shape": "Shape of the furthest unit",
}


def observed(fit: Fit, units: int) -> Tile:
    data = fit.question.data
    used = counted(units, "unit") if len(data.names) == units else f"{len(data.names):,} of {units:,} units"
    mean_rate = data.statistics.rates.mean() / data.bin_width
    return Tile("Observed", used, f"{duration(data.statistics.steps * data.bin_width)} at {mean_rate:.3g} Hz")


def tiles(fit: Fit, true_p: float | None, units: int) -> list[Tile]:
    asked, level = fit.question, f"{100 * fit.question.level:g}%"
    assert fit.p is not None
    assert fit.interval is not None
    given = "p given n and w" if asked.w_known else "p given n"
    shown = [Tile(given, wording.rounded(fit.p, fit.interval), f"{level}: {wording.span(fit.interval)}")]
    if true_p is not None:
        inside = fit.interval[0] <= true_p <= fit.interval[1]
        shown.append(Tile("True p", f"{true_p:.4g}", f"{'inside' if inside else 'outside'} the interval"))
    shown.append(Tile("n·p·w", f"{fit.npw:.3g}", "what the data determine"))
    if fit.w and fit.w_interval:
        shown.append(
            Tile("w", wording.rounded(fit.w, fit.w_interval), f"{level}: {wording.span(fit.w_interval)}")
        )
    elif fit.interval_unknown_w:
        shown.append(Tile("p with w unknown", wording.span(fit.interval_unknown_w), f"{level} interval"))
    else:
        shown.append(Tile("p with w unknown", "No interval", why_no_unknown_w(fit)))
    return [*shown, observed(fit, units)]


def bullets(lines: Iterable[str]) -> str:
    return f'<ul class="bullets">{"".join(element("", line, "li") for line in lines)}</ul>'


def tests(fit: Fit) -> str:
    def row(cells: Iterable[str], kind: str = "", tag: str = "td") -> str:
        return f'<tr class="{kind}">{"".join(element("", cell, tag) for cell in cells)}</tr>'

    outcomes = {outcome.name: outcome for outcome in fit.check.outcomes}
    rows = [row(["Test", "Data ÷ model", "Tail probability", "Result"], tag="th")]
    for name, title in _TESTS.items():
        if outcome := outcomes.get(name):
            chance = f"{outcome.p_value:.2g}" if outcome.p_value > 1e-4 else "< 0.0001"
            result = "fails" if outcome.failed else "passes"
            rows.append(row([title, f"{outcome.ratio:.3f}", chance, result], result))
        else:
            rows.append(row([title, "–", "–", "not possible"]))
    return f'<table class="figures">{"".join(rows)}</table>'
