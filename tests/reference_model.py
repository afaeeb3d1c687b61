"""The paper's equations 3 and 5 in plain NumPy, and the random numbers that the kernel uses."""

import numpy as np

from sbi_dash.model.network import DYNAMICS, stream


def phi(model, v):
    x = v + np.float32(model.baseline)
    if model.phi == "sigmoid":
        return 1 / (1 + np.exp(-model.steepness * (x.astype(float) - model.midpoint)))
    return np.clip(x, 0, 1) if model.phi == "linear" else np.maximum(x, 0) / (np.maximum(x, 0) + 1)


def simulate(model, graph, uniforms):
    v = np.full(model.n, model.v0, np.float32)
    w, decay, graph = np.float32(model.w), np.float32(model.decay), graph.astype(np.float32)
    spikes, potentials = [], []
    for u in uniforms:
        x = u <= phi(model, v)
        spikes.append(x)
        potentials.append(v)
        v = ~x * (decay * v + w * (x @ graph))
    return np.array(spikes), np.array(potentials)


def uniforms(seed, n, steps):
    """Straight from NumPy's own SFC64, so that the kernel's copy of it is checked too."""
    groups = -(-n // 16)
    raw = [np.random.SFC64(stream(seed, DYNAMICS, lane)).random_raw(steps * groups) for lane in range(8)]
    bits = np.column_stack(raw).view(np.uint32).reshape(steps, -1)[:, :n]
    return (bits & 0x7FFFFFFF | 1).astype(np.float32) / np.float32(2**31)
