"""Measure the inference on graphs that no table was built from: `python benchmarks/accuracy.py [PART...]`."""

import argparse
from functools import cache

import fresh
import numpy as np
from scipy import stats

import sbi_dash as sd
from sbi_dash.inference.infer import by_default_method
from sbi_dash.inference.methods import METHODS
from sbi_dash.inference.paper_method import PaperLikelihood
from sbi_dash.inference.question import Question
from sbi_dash.inference.reference import reference_at
from sbi_dash.inference.tables.build import build_table
from sbi_dash.inference.tables.catalogue import SHIPPED, quick_spec
from sbi_dash.inference.tables.store import get_table

PAPER_METHODS = list(METHODS)[1:]
usual, short, long, any_w = map(cache, (fresh.usual, fresh.short, fresh.long, fresh.any_w))


def recordings(networks, steps, s, *, start=0, each=2):
    """(true model, sample) pairs: `each` disjoint sets of neurons from every network."""
    rng = np.random.default_rng([s, steps, start])
    return [(net.model, sample) for net in networks for sample in net.draws(start, steps, s, each, rng)]


def cell(steps, s, start=0):
    if steps == 10**7:
        return recordings(long(), steps, s, each=40)
    if steps == 10**6:
        return recordings(usual(), steps, s, each=4)
    return recordings(usual() + short(), steps, s, start=start, each=1)


def paper_curve(method, sample):
    return PaperLikelihood.of(method, sample.statistics, get_table(SHIPPED[0])).curve(0.95)


def score(cases, curves):
    """Mean absolute error and coverage in percent, whatever the verdict."""
    truth = np.array([model.p for model, _ in cases])
    low, high = np.transpose([curve.interval for curve in curves])
    return np.abs([c.p_hat for c in curves] - truth).mean(), 100 * np.mean((low <= truth) & (truth <= high))


def share(fits, verdict):
    return 100 * np.mean([fit.verdict == verdict for fit in fits])


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def paper():
    """The paper's methods with 10 neurons, against perfect reconstruction of their 90 ordered pairs."""
    row("T", "method", "mean error", "times below reconstruction", "coverage %")
    for steps in (10**6, 10_000, 2000):
        cases = cell(steps, 10)
        truth, found = np.array([model.p for model, _ in cases]), np.arange(91)[:, None]
        perfect = (stats.binom.pmf(found, 90, truth) * np.abs(found / 90 - truth)).sum(axis=0).mean()
        for method in PAPER_METHODS:
            error, covered = score(cases, [paper_curve(method, sample) for _, sample in cases])
            row(f"{steps:,}", method, f"{error:.5f}", f"{perfect / error:.1f}", f"{covered:.1f}")


def calibration():
    """The default method and the check on the true model."""
    row(
        "T",
        "start",
        "s",
        "recordings",
        "coverage %",
        "rate-gaussian %",
        "error / paper's best",
        "rejected %",
        "too little %",
    )
    sizes = {
        2000: (1, 5, 20, 100, 1000),
        3000: (5,),
        10_000: (1, 10, 100, 1000),
        100_000: (1, 2, 10, 100, 500, 1000),
    }
    for steps, all_s in (sizes | {10**6: (1, 5, 20, 100), 10**7: (1, 10)}).items():
        for start, label in {0: "v₀", fresh.STATIONARY: "stationary"}.items():
            for s in all_s if start == 0 or steps < 10**6 else ():
                cases = cell(steps, s, start)
                fits = [sd.infer(sample) for _, sample in cases]
                error, covered = score(cases, [fit.curve for fit in fits])
                others = [
                    score(cases, [paper_curve(m, sample) for _, sample in cases]) for m in PAPER_METHODS
                ]
                figures = f"{covered:.1f}", f"{others[0][1]:.1f}", f"{error / min(others)[0]:.3f}"
                verdicts = (f"{share(fits, verdict):.1f}" for verdict in ("rejected", "too-little-data"))
                row(f"{steps:,}", label, s, len(cases), *figures, *verdicts)


def power():
    """How often the check rejects data that the model did not make."""
    rng, poisson, missed = np.random.default_rng(1), [], []
    for seed in range(60_000, 60_500):
        units = sd.simulate(fresh.paper_model(rng), steps=10**5, seed=seed, record=10).recording.units
        shuffled = {u.name: rng.choice(10**5, len(u.times), replace=False) / 1000 for u in units}
        thinned = {u.name: u.times[rng.random(len(u.times)) < 0.9] for u in units}
        for verdicts, trains in ((poisson, shuffled), (missed, thinned)):
            verdicts.append(sd.infer(sd.Recording.from_times(trains, start=0, stop=100)).verdict)
    doubled = [sd.infer(sample).verdict for _, sample in recordings(fresh.doubled_w(), 10**6, 40, each=10)]
    row("data", "recordings", "rejected %")
    for name, verdicts in (("Poisson", poisson), ("10% missed", missed), ("w doubled, p halved", doubled)):
        row(name, len(verdicts), f"{100 * verdicts.count('rejected') / len(verdicts):.1f}")


def unknown_w():
    """w log-uniform in 0.005 to 0.02, p uniform in 0.015 to 0.04, T = 10⁶."""
    row(
        "s",
        "recordings",
        "median error %",
        "coverage %",
        "rejected %",
        "too little %",
        "rate-gaussian error %",
    )
    for s in (20, 100, 1000):
        cases = recordings(any_w(), 10**6, s, each=4)
        fits = [sd.infer(sample, w=None) for _, sample in cases]
        truth = np.array([model.p for model, _ in cases])
        error, assumed = (
            100 * np.median(np.abs([curve.p_hat for curve in curves] / truth - 1))
            for curves in ([fit.curve for fit in fits], [paper_curve("rate-gaussian", x) for _, x in cases])
        )
        figures = error, score(cases, [fit.curve for fit in fits])[1], share(fits, "rejected")
        row(s, len(cases), *(f"{x:.1f}" for x in (*figures, share(fits, "too-little-data"), assumed)))


def quick_tables():
    """Tables as built on demand, against the shipped ones, with 20 neurons. Gaps in standard errors."""
    quick = {kind: build_table(quick_spec(kind, SHIPPED[0].settings, 0.1)) for kind in ("default", "paper")}

    def quick_curve(method, sample):
        if method != "default":
            return PaperLikelihood.of(method, sample.statistics, quick["paper"]).curve(0.95)
        question = Question.ask(sample, method=method, level=0.95)
        return by_default_method(question, reference_at(quick["default"], question.steps)).curve

    row("method", "mean gap", "largest gap", "coverage %")
    cases = cell(10**6, 20)
    for method in METHODS:
        own = [quick_curve(method, sample) for _, sample in cases]
        full = [sd.infer(x).curve if method == "default" else paper_curve(method, x) for _, x in cases]
        gaps = [3.92 * abs(a.p_hat - b.p_hat) / np.ptp(b.interval) for a, b in zip(own, full, strict=True)]
        row(method, f"{np.mean(gaps):.2f}", f"{max(gaps):.2f}", f"{score(cases, own)[1]:.1f}")


def other_models():
    """The default method and the check on tables built on demand, with 100,000 steps."""
    models = [
        (sd.Model(w=0.013), 0.005, 0.08),
        (sd.Model(n=30, w=0.05), 0.25, 0.6),
        (sd.Model(n=200, w=0.03), 0.03, 0.15),
        (sd.Model(n=3000, w=0.003), 0.003, 0.01),
        (sd.Model(baseline=0.01, decay=0.9), 0.005, 0.06),
        (sd.Model(baseline=0.002, decay=0.8, w=0.005), 0.01, 0.03),
        (sd.Model(phi="saturating", w=0.02), 0.005, 0.1),
        (sd.Model(phi="sigmoid"), 0.01, 0.1),
        (sd.Model(reciprocal=False), 0.01, 0.1),
    ]
    row("model", "s", "coverage %", "rejected %", "too little %")
    for index, (model, low, high) in enumerate(models):
        choose = lambda rng: model.replace(p=fresh.log_uniform(rng, low, high))  # noqa: B023, E731
        networks = fresh.networks(70_000 + 1000 * index, 200, choose, [(0, 10**5)])
        settings = {"n": model.n, "w": model.w} | model.variant()
        for s in (10, model.n // 2):
            cases = recordings(networks, 10**5, s, each=3)
            fits = [sd.infer(sample, **settings) for _, sample in cases]
            figures = (
                score(cases, [f.curve for f in fits])[1],
                share(fits, "rejected"),
                share(fits, "too-little-data"),
            )
            row(
                ", ".join(f"{name} = {value}" for name, value in settings.items()),
                s,
                *(f"{x:.1f}" for x in figures),
            )


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (paper, calibration, power, unknown_w, quick_tables, other_models)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    for name in parser.parse_args().parts or parts:
        print(f"\n{name}: {parts[name].__doc__}\n")
        parts[name]()
