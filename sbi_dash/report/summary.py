"""A fit as text: the verdict, the headline numbers and the check's tests."""

from __future__ import annotations

from sbi_dash.inference import wording
from sbi_dash.inference.explanation import why_no_unknown_w
from sbi_dash.inference.fit import Fit
from sbi_dash.report.blocks import Callout, Grid, Tile, Tone
from sbi_dash.spikes.wording import counted, duration

TESTS_CAPTION = "Together these tests reject a true model about once in a hundred times."
_TONES: dict[str, Tone] = {
    "fits": "success",
    "rejected": "error",
    "out-of-range": "warning",
    "too-little-data": "warning",
}
_TESTS = {
    "shape": "Interval shape at the given rates",
    "spread": "Spread of rates",
    "common drift": "Drift of the summed rate",
    "unit drift": "Drift of single units",
    "unit rate": "Rate of the furthest unit",
    "unit shape": "Shape of the furthest unit",
}


def verdict(fit: Fit) -> Callout:
    title = wording.VERDICTS[fit.verdict] + ":"
    return Callout(fit.headline.removeprefix(title).strip(), _TONES[fit.verdict], title)


def observed(fit: Fit, units: int) -> Tile:
    """`units` is how many the source has, of which the fit may use fewer."""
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


def tests(fit: Fit) -> Grid:
    outcomes = {outcome.name: outcome for outcome in fit.check.outcomes}
    rows = []
    for name, title in _TESTS.items():
        if outcome := outcomes.get(name):
            chance = f"{outcome.p_value:.2g}" if outcome.p_value > 1e-4 else "< 0.0001"
            rows.append([title, f"{outcome.ratio:.3f}", chance, "fails" if outcome.failed else "passes"])
        else:
            rows.append([title, "–", "–", "not possible"])
    return Grid(["Test", "Data ÷ model", "Tail probability", "Result"], rows, marks=[row[-1] for row in rows])
