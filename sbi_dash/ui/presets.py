"""Networks to start from."""

from typing import NamedTuple

from sbi_dash.model.parameters import Model


class Preset(NamedTuple):
    model: Model
    steps: int
    help: str


PRESETS = {
    "Paper’s network": Preset(Model(), 1_000_000, "1,000 neurons for a million steps, as in the paper."),
    "Tiny": Preset(
        Model(n=8, w=0.1, p=0.35, baseline=0.02),
        100_000,
        "Eight neurons, to follow every spike. A small baseline keeps them from dying out.",
    ),
    "Sparse": Preset(Model(p=0.005), 100_000, "The lowest p that the paper studies: five inputs a neuron."),
    "Dense": Preset(Model(p=0.1), 100_000, "The highest p that the paper studies: 100 inputs a neuron."),
}
