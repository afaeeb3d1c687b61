"""The Inference tab's sidebar."""

from __future__ import annotations

from typing import Any

import param

from sbi_dash.errors import InputError
from sbi_dash.inference.methods import DEFAULT, METHODS
from sbi_dash.model.parameters import MAX_NEURONS, Model
from sbi_dash.ui.buttons import Buttons
from sbi_dash.ui.choice import Choice
from sbi_dash.ui.link_format import ASSUMED
from sbi_dash.ui.link_recording import EXAMPLE_KEYS
from sbi_dash.ui.loading.drop_zone import DropZone
from sbi_dash.ui.model_controls import level_parameter, variant_fold
from sbi_dash.ui.parts import Caption, heading, stack
from sbi_dash.ui.slider import Slider
from sbi_dash.ui.visitor import Visitor

SIMULATION, RECORDING = "Simulation", "Recording"
_SOURCES = {SIMULATION: "Neurons of the simulated network", RECORDING: "A file of spike times"}
_KNOWN, _UNKNOWN = "Known w", "Unknown w"
_WEIGHTS = {_KNOWN: "Take the weight from the slider", _UNKNOWN: "Estimate it too, with the default method"}


class Choices(param.Parameterized):
    """What the visitor asks. For a recording, `assumed` holds the model; a simulation has its own."""

    source: Any = param.Selector(objects=list(_SOURCES))
    s = param.Integer(
        20,
        bounds=(1, MAX_NEURONS),
        label="Observed neurons s",
        doc="How many are drawn at random. All of them, if there are fewer.",
    )
    draw = param.Integer(0, bounds=(0, None), doc="Seeds the choice of neurons.")
    method: Any = param.Selector(
        objects={label: name for name, label in METHODS.items()},
        label="Method",
        doc="Which statistic of each unit is compared with simulations, and how. "
        "The paper’s methods treat the units as independent; the "
        "default allows for the graph that they share.",
    )
    level = level_parameter()
    unknown_w = param.Boolean(False)
    confirmed = param.Boolean(False, doc="The visitor has accepted `assumed` for the loaded recording.")

    def __init__(self) -> None:
        super().__init__()
        self.assumed = Model()

    @param.depends("unknown_w", watch=True)
    def _only_the_default_estimates_w(self) -> None:
        if self.unknown_w:
            self.method = DEFAULT

    @param.depends("method", watch=True)
    def _the_paper_knows_w(self) -> None:
        if self.method != DEFAULT:
            self.unknown_w = False


def sidebar(visitor: Visitor, choices: Choices) -> list[Any]:
    sources = Buttons(
        "Data",
        _SOURCES,
        lambda name: choices.param.update(source=name),
        look="grid",
        sizing_mode="stretch_width",
    )
    redraw = Buttons(
        "Sample",
        {"Draw other neurons": "Another random choice of s neurons"},
        lambda _: choices.param.update(draw=choices.draw + 1),
    )
    weight = Buttons(
        "Synaptic weight",
        _WEIGHTS,
        lambda name: choices.param.update(unknown_w=name == _UNKNOWN),
        look="grid",
        sizing_mode="stretch_width",
    )
    assumed = choices.assumed
    upload = stack(DropZone(visitor))
    assumptions = stack(
        heading("Assumed network"),
        Slider(assumed.param.n, (2, 20_000), log=True),
        Slider(assumed.param.w, (0.001, 1), log=True),
        Caption(text="The data cannot tell n, so the estimate is only as good as this."),
        variant_fold(assumed),
        gap=10,
    )

    def follow(*_: Any) -> None:
        sources.active, weight.active = choices.source, _UNKNOWN if choices.unknown_w else _KNOWN
        upload.visible = assumptions.visible = choices.source == RECORDING

    _bind(visitor, choices)
    choices.param.watch(follow, ["source", "unknown_w"])
    follow()
    return [
        heading("Data"),
        sources,
        upload,
        Slider(choices.param.s, (1, 1000), log=True),
        redraw,
        Choice(choices.param.method),
        Slider(choices.param.level, (0.5, 0.99)),
        weight,
        assumptions,
    ]


def _bind(visitor: Visitor, choices: Choices) -> None:
    link = visitor.link
    for name in ("source", "draw", "method", "level", "unknown_w"):
        link.bind(name, choices, name)
    for key, name in ASSUMED.items():
        link.bind(key, choices.assumed, name)

    def on_an_example() -> bool:
        return visitor.tab == "Inference" and link.text("data") in EXAMPLE_KEYS and not link.text("edited")

    def only_for_an_example(_: bool) -> None:
        if not on_an_example():
            raise InputError("Only an example’s assumptions can be confirmed by a link.")

    def bind_late() -> None:
        # A recording starts with all of its units, so there no s goes without saying.
        link.bind("s", choices, "s", when=lambda: choices.source == RECORDING or choices.s != Choices.s)
        link.bind(
            "confirmed",
            choices,
            "confirmed",
            check=only_for_an_example,
            when=lambda: choices.confirmed and on_an_example(),
        )

    visitor.schedule(bind_late)  # The tab resets these two while it is being built.
