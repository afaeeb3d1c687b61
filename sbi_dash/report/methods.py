"""The settings, and a paragraph for the methods section of a paper."""

from __future__ import annotations

from sbi_dash import __version__
from sbi_dash.inference import wording
from sbi_dash.inference.fit import Fit
from sbi_dash.inference.methods import DEFAULT, METHODS
from sbi_dash.inference.question import Question
from sbi_dash.inference.tables.paper_figures import STATISTICS
from sbi_dash.report.blocks import Facts
from sbi_dash.spikes.wording import counted, duration

CITATION = (
    "Charitat, Geffray and Pouzat, Simulation Based Inference of a Simple Neural Network Structure, "
    "arXiv 2604.18599."
)


def settings(asked: Question) -> Facts:
    model, steps = asked.model, asked.data.statistics.steps
    dynamics = {name: value for name, value in model.settings().items() if name not in ("n", "w", "p")}
    if model.phi != "sigmoid":
        del dynamics["midpoint"], dynamics["steepness"]
    return Facts(
        {
            "Assumed network": wording.assumptions(model, asked.w_known),
            "Model": ", ".join(f"{name} = {value}" for name, value in dynamics.items()),
            "Bins": f"{steps:,} of {1000 * asked.data.bin_width:g} ms, of which the first "
            f"{steps - asked.steps:,} count as start-up",
            "Method": METHODS.get(asked.method, f"Own statistic: {asked.method}"),
            "Confidence level": f"{100 * asked.level:g}%",
        }
    )


def paragraph(fit: Fit, other_tries: int) -> str:
    asked, data = fit.question, fit.question.data
    steps = data.statistics.steps
    sentences = [
        f"The spike times of {counted(len(data.names), 'unit')} over {duration(steps * data.bin_width)} were "
        f"put into {steps:,} bins of {1000 * data.bin_width:g} ms, with at most one spike a bin.",
        f"They were analysed with sbi-dash {__version__}, which builds on the simulation-based inference of "
        "Charitat, Geffray and Pouzat (arXiv 2604.18599).",
        "The units were taken as a random sample of a Galves-Löcherbach network on a directed Erdős–Rényi "
        f"graph with connection probability p, assuming {wording.assumptions(asked.model, asked.w_known)}.",
        f"For the model check, the first {steps - asked.steps:,} bins were set aside, and {_check(fit)}.",
        *([_estimator(asked)] if fit.verdict == "fits" else []),
        fit.headline,
        *(finding.text for finding in fit.findings),
    ]
    if other_tries:
        sentences.append(f"We also tried {counted(other_tries, 'other setting')} on these data.")
    return " ".join(sentences)


def _check(fit: Fit) -> str:
    if fit.off_table:
        return "the mean rate was compared with those of simulated networks"
    return (
        "the units' rates, interval shapes and drift were compared with those of simulated networks, in "
        f"{counted(len(fit.check.outcomes), 'test')} with a joint level of at most 1%"
    )


def _estimator(asked: Question) -> str:
    if not asked.w_known:
        return (
            "Then p and w were estimated together, by maximising a simulated likelihood of the mean rate, "
            "the spread of rates and the interval shapes, with a profile-likelihood interval."
        )
    if asked.method == DEFAULT:
        basis = (
            "a simulated Gaussian likelihood of the units' mean rate^(4/3), which allows for their shared "
            "graph and has a small correction from the interval shapes"
        )
    else:
        statistic, density = asked.method.rsplit("-", 1)
        measured = f"{_WORDS[statistic]} over all bins" if statistic in STATISTICS else statistic
        basis = (
            f"the product over units of the simulated density of their {measured}, "
            f"approximated by a {_WORDS[density]}"
        )
    return f"Then p was estimated by maximising {basis}. The interval is from the likelihood ratio."


_WORDS = {"rate": "rate", "shape": "gamma shape", "gaussian": "Gaussian", "histogram": "histogram"}
