"""How the estimate of p would move if another n or w were assumed."""

from __future__ import annotations

import numpy as np

from sbi_dash.inference.features import Floats
from sbi_dash.inference.fit import Fit

_FACTORS = np.geomspace(1 / 4, 4, 49)


def p_against_n(fit: Fit) -> tuple[Floats, Floats]:
    """Values of n, and p̂ at each. A neuron feels n only through its expected inputs (n − 1)·p."""
    model = fit.question.model
    n = model.n * _FACTORS
    n = n[n >= max(2, len(fit.question.data.names))]
    p = fit.curve.p_hat * (model.n - 1) / (n - 1)
    return n[p <= 1], p[p <= 1]


def p_against_w(fit: Fit) -> tuple[Floats, Floats]:
    """Values of w, and p̂ at each: from their tables if those are at hand, or else keeping p·w constant."""
    w = fit.nearest_model.w * _FACTORS
    surface = fit.surface_at_hand
    if surface and surface.w[0] <= fit.nearest_model.w <= surface.w[-1]:
        w = w[(w >= surface.w[0]) & (w <= surface.w[-1])]
        ridge = np.interp(w, surface.w, surface.ridge)
        p = ridge * fit.curve.p_hat / np.interp(fit.nearest_model.w, surface.w, surface.ridge)
    else:
        p = fit.curve.p_hat / _FACTORS
    return w[p <= 1], p[p <= 1]
