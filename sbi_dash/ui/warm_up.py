"""Work that the first visitor of each tab would otherwise wait for."""

from __future__ import annotations

import gc
from pkgutil import resolve_name

from sbi_dash.inference.infer import infer
from sbi_dash.inference.reconstruction import reconstruct
from sbi_dash.model.examples import EXAMPLES
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.progress import ignore_progress
from sbi_dash.spikes.correlograms import correlogram
from sbi_dash.ui.data.overview import Overview
from sbi_dash.ui.loading.dataset import Dataset
from sbi_dash.ui.loading.examples import example_draft
from sbi_dash.ui.shell import TABS


def warm_up() -> None:
    """Import every tab, and compile or load the kernels. Call it before there is any visitor."""
    for tab in TABS.values():
        resolve_name(tab)
    run = simulate(Model(), steps=5000, seed=0)
    infer(run.sample()[:20])
    _, dataset = example_draft(next(iter(EXAMPLES))).read()
    assert isinstance(dataset, Dataset)
    Overview.of(dataset.recording, None, ignore_progress)
    correlogram(dataset.recording, dataset.recording.names[0])
    reconstruct(run.recording)
    gc.collect()
    gc.freeze()  # What is left stays for good, so no later collection need look at it.
