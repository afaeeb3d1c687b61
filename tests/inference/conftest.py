import numpy as np
import pytest

import sbi_dash as sd


@pytest.fixture(scope="package")
def networks():
    """300 short runs on fresh graphs, as (true p, all neurons' statistics)."""
    truths = np.exp(np.random.default_rng(0).uniform(np.log(0.007), np.log(0.09), 300))
    runs = (sd.simulate(sd.Model(p=p), steps=5000, seed=seed, record=0) for seed, p in enumerate(truths))
    return [(run.model.p, run.sample()) for run in runs]


@pytest.fixture(scope="package")
def run():
    return sd.simulate(sd.Model(p=0.0314), steps=100_000, seed=11, record=10)
