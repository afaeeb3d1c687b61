"""The Galves-Löcherbach dynamics (the paper's equations 3 and 5), sixteen neurons at a time."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sbi_dash.jit import inline, jit
from sbi_dash.model.bitlists import LANES, append, first_place, sum_lists
from sbi_dash.model.bitrows import sum_rows
from sbi_dash.model.simd import convert, load, store, view, where

LINEAR, SATURATING, SIGMOID = range(3)
SMALLEST_DRAW = 2.0**-31

_NEGLIGIBLE = 1e-20  # A smaller potential is set to zero, as denormal floats are very slow.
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


@inline
def _fire(phi: int, constants: Any, state: Any, raster: Any, potentials: Any, t: int, traced: bool) -> int:
    """In one pass over the neurons, finish V, draw step t's spikes and list them. Gives their number."""
    w, baseline, decay, midpoint, steepness = constants
    carried, inputs, generator, spiking = state
    a, b = load(generator, 0, 8), load(generator, 8, 8)
    c, counter = load(generator, 16, 8), load(generator, 24, 8)
    byte, spikes, place = t * raster.shape[1], 0, first_place()
    for i in range(0, len(carried), LANES):
        random = a + counter + b
        a, b, c, counter = b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + random, counter + 1
        uniform = convert((view(random, np.int32) & 0x7FFFFFFF) | 1, np.float32) * SMALLEST_DRAW

        v = load(carried, i, LANES) + convert(load(inputs, i, LANES), np.float32) * w
        v = where(v <= _NEGLIGIBLE, 0, v)
        if traced:
            store(potentials, t * len(carried) + i, v)
        chance = v + baseline  # U lies in (0, 1], so comparing with it clips.
        if phi == SATURATING:
            chance = where(chance <= 0, 0, chance / (chance + 1))
        elif phi == SIGMOID:
            chance = _sigmoid((chance - midpoint) * steepness)
        fires = uniform <= chance
        store(carried, i, where(fires, -np.inf, v * decay))
        store(raster, byte, view(fires, np.uint8))
        spikes, place = append(spiking, np.int64(spikes), fires, place)
        byte += LANES // 8
    store(generator, 0, a)
    store(generator, 8, b)
    store(generator, 16, c)
    store(generator, 24, counter)
    return spikes


@jit
def advance(
    rows: NDArray[np.uint8],
    batch: int,
    lists: Any,
    phi: int,
    constants: tuple[np.float32, ...],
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

    Spikes are passed on by the graph's `rows`, or by its `lists` if these are given.

    `generator` is the state of eight of NumPy's SFC64 generators, shape (4, 8). Each 64-bit output
    serves two neighbouring neurons, as U = ((32 bits mod 2³¹) | 1) / 2³¹.
    """
    state, traced = (carried, inputs, generator, spiking), len(potentials) > 0
    for t in range(len(raster)):
        if phi == LINEAR and not traced:  # Constants give the usual case a loop of its own, with no branch.
            spikes = _fire(np.int64(LINEAR), constants, state, raster, potentials, t, np.bool_(False))
        else:
            spikes = _fire(phi, constants, state, raster, potentials, t, traced)
        if lists is None:  # Settled when compiling, so most users never wait for `sum_lists`.
            sum_rows(rows, spiking, spikes, batch, inputs)
        else:
            sum_lists(lists, spiking, spikes, inputs)
