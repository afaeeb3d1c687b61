"""Python that reproduces a result. Users' text enters it only as string literals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from sbi_dash.inference.methods import DEFAULT
from sbi_dash.inference.question import Question
from sbi_dash.model.run import Run
from sbi_dash.report.analysis import Analysis, Origin
from sbi_dash.spikes.epochs import intersection
from sbi_dash.spikes.recording import Recording

_WIDTH = 88
_IMPORT = "import sbi_dash as sd\n"


def simulation_code(run: Any) -> str:
    """`run` is anything with a model, steps and a seed."""
    rate = 'print(run.state, f"at {1000 * run.rates.mean():.3g} Hz")'
    return "\n".join([_IMPORT, *_simulating(run), rate, ""])


def study_code(result: Any) -> str:
    """`result` is a `StudyResult`. One that was stopped early gives the code of the whole run."""
    name, settings, model = result.name, result.settings, result.settings.model
    numbers = {key: getattr(settings, key) for key in ("steps", "s", "seed", "points", "graphs")}
    lines = [
        _call("model = sd.Model", n=model.n, w=model.w, **model.variant()),
        _call("results = sd.run_studies", repr(name), "model=model", **numbers),
    ]
    return "\n".join([_IMPORT, *lines, f"print(results[{name!r}])", ""])


def inference_code(analysis: Analysis) -> str:
    source, origin = analysis.source, analysis.origin
    if isinstance(source, Run):
        lines, data = _simulating(source), "run.sample()"
        if len(analysis.names) < source.model.n:
            lines.append(_wrapped("neurons = [", analysis.names, "]"))
            data += "[neurons]"
    else:
        assert origin
        lines = [*_reading(origin), *_editing(origin, source, analysis.names)]
        data = "recording"
    return "\n".join([_IMPORT, *lines, _inferring(data, analysis.fit.question), "print(fit)", ""])


def _simulating(run: Any) -> list[str]:
    model = run.model
    return [
        _call("model = sd.Model", n=model.n, w=model.w, p=model.p, **model.variant()),
        _call("run = sd.simulate", "model", f"steps={run.steps:_}", seed=run.seed, record=0),
    ]


def _reading(origin: Origin) -> list[str]:
    if origin.example:
        example = f"sd.EXAMPLES[{_literal(origin.example)}].recording()"
        if not origin.options:
            return [f"recording = {example}"]
        read = _call("recording = sd.read_spikes", '"example.csv"', **origin.options)
        return [f'sd.write_spikes({example}, "example.csv")', read]
    names = [_literal(name) for name in origin.files]
    if len(names) == 1:
        return [_call("recording = sd.read_spikes", *names, **origin.options)]
    return [_wrapped("files = [", names, "]"), _call("recording = sd.read_spikes", "files", **origin.options)]


def _editing(origin: Origin, recording: Recording, names: Sequence[str]) -> list[str]:
    lines = []
    if tuple(names) != origin.as_read.names:
        lines.append(_wrapped("recording = recording.select([", map(_literal, names), "])"))
    span, whole = (r.stated_epochs.ravel()[[0, -1]].tolist() for r in (recording, origin.as_read))
    if bounds := {
        key: end for key, end, own in zip(("start", "stop"), span, whole, strict=True) if end != own
    }:
        lines.append(_call("recording = recording.between", **bounds))
    if holes := intersection(origin.time_left_out(recording), span).tolist():
        lines.append(
            _wrapped("recording = recording.excluding([", (repr(tuple(hole)) for hole in holes), "])")
        )
    return lines


def _inferring(data: str, asked: Question) -> str:
    settings = {"n": asked.model.n, "w": asked.model.w if asked.w_known else None} | asked.model.variant()
    method = {} if asked.method == DEFAULT else {"method": asked.method}
    return _call("fit = sd.infer", data, **settings, **method, level=asked.level)


def _call(head: str, *arguments: str, **keywords: Any) -> str:
    named = (f"{name}={_literal(value)}" for name, value in keywords.items())
    return _wrapped(f"{head}(", [*arguments, *named], ")")


def _literal(value: Any) -> str:
    text = repr(value)
    return f'"{text[1:-1]}"' if text.startswith("'") and '"' not in text else text


def _wrapped(head: str, items: Iterable[str], tail: str) -> str:
    """Lines break only between items, which `textwrap` would not ensure."""
    items = list(items)
    if len(line := head + ", ".join(items) + tail) <= _WIDTH:
        return line
    lines = [head]
    for item in items:
        if len(lines) == 1 or len(lines[-1]) + len(item) + 2 > _WIDTH:
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([*lines, tail])
