"""The Galves-Löcherbach dynamics (the paper's equations 3 and 5), sixteen neurons at a time."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import inline, jit
from sbi_dash.model.bitrows import sum_rows
from sbi_dash.model.simd import convert, count_ones, item, load, store, view, where

LANES = 16
LINEAR, SATURATING, SIGMOID = range(3)
SMALLEST_DRAW = 2.0**-31

_NEGLIGIBLE = 1e-20  # A smaller potential is set to zero, as denormal floats are very slow.
_SET_BITS = np.array(
    [sorted(range(8), key=lambda bit: not byte >> bit & 1) for byte in range(256)], np.uint16
)  # Row x starts with the positions of the ones in x.
_EXP2 = tuple(math.log(2) ** power / math.factorial(power) for power in range(7, -1, -1))


@inline
def _sigmoid(x: Any) -> Any:
    """1 / (1 + exp(−x)) from plain arithmetic, which gives the same bits on every machine."""
    y = x * -math.log2(math.e)
    y = where(y <= -60, -60, where(y <= 60, y, 60))
    biased = convert(y + 127.5, np.int32)
    fraction = y - convert(biased - 127, np.float32)
    one = y * 0 + 1
    power = one * 0
    for coefficient in _EXP2:
        power = power * fraction + coefficient
    return one / (power * view(biased << 23, np.float32) + 1)


@jit
def advance(
    rows: NDArray[np.uint8],
    batch: int,
    phi: int,
    constants: NDArray[np.float32],
    carried: NDArray[np.float32],
    inputs: NDArray[np.uint16],
    generator: NDArray[np.uint64],
    spiking: NDArray[np.uint16],
    raster: NDArray[np.uint8],
    potentials: NDArray[np.float32],
) -> None:
    """Take one step for each row of `raster`, and write its spikes there, a bit a neuron.

    Between steps V is held in two parts, so that one pass over the neurons both finishes a step and
    starts the next: `carried` is decay·V (−∞ after a spike) and `inputs` counts the spikes just
    received. `potentials`, unless empty, receives the V from which each step's spikes were drawn.

    `generator` is the state of eight of NumPy's SFC64 generators, shape (4, 8). Each 64-bit output
    serves two neighbouring neurons, as U = ((32 bits mod 2³¹) | 1) / 2³¹.
    """
    w, baseline, decay, midpoint, steepness = constants
    neurons = len(carried)
    for t in range(len(raster)):
        # Loaded in each step: held across `sum_rows`, the generator would lose its registers.
        a, b = load(generator, 0, 8), load(generator, 8, 8)
        c, counter = load(generator, 16, 8), load(generator, 24, 8)
        spikes, byte = 0, t * raster.shape[1]
        first_neuron = load(spiking, 0, 8) & 0
        for i in range(0, neurons, LANES):
            random = a + counter + b
            a, b, c, counter = b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + random, counter + 1
            uniform = convert((view(random, np.int32) & 0x7FFFFFFF) | 1, np.float32) * SMALLEST_DRAW

            v = load(carried, i, LANES) + convert(load(inputs, i, LANES), np.float32) * w
            v = where(v <= _NEGLIGIBLE, 0, v)
            if len(potentials):
                store(potentials, t * neurons + i, v)
            chance = v + baseline  # U lies in (0, 1], so comparing with it clips.
            if phi == SATURATING:
                chance = where(chance <= 0, 0, chance / (chance + 1))
            elif phi == SIGMOID:
                chance = _sigmoid((chance - midpoint) * steepness)
            fires = uniform <= chance
            store(carried, i, where(fires, -np.inf, v * decay))
            store(raster, byte, view(fires, np.uint8))

            for _ in range(2):  # List who fired, eight neurons at a time and with no branch.
                bits = item(raster, byte)
                store(spiking, spikes, load(_SET_BITS, 8 * bits, 8) + first_neuron)
                spikes, byte, first_neuron = spikes + count_ones(bits), byte + 1, first_neuron + 8
        store(generator, 0, a)
        store(generator, 8, b)
        store(generator, 16, c)
        store(generator, 24, counter)
        sum_rows(rows, spiking, spikes, batch, inputs)
