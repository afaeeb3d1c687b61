"""Taking Monte Carlo noise out of a table's variances."""

import numpy as np

from sbi_dash.inference.features import Floats


def smooth_positive(p: Floats, values: Floats) -> Floats:
    """At each p, a parabola in log-log axes, fitted with Gaussian weights two grid points wide."""
    if len(p) < 4:
        return values
    weights = np.exp(-((np.arange(len(p)) - np.arange(len(p))[:, None]) ** 2) / 8)
    design = np.log(p / p[:, None])[..., None] ** np.arange(3)
    weighted = (design * weights[..., None]).transpose(0, 2, 1)
    logs = np.log(np.maximum(values, 1e-30))
    return np.exp(np.linalg.solve(weighted @ design, (weighted @ logs)[..., None])[:, 0, 0])
