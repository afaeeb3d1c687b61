"""The simulated examples, one click each."""

from __future__ import annotations

import tempfile
from pathlib import Path

from sbi_dash.model.examples import EXAMPLES
from sbi_dash.spikes.export import write_spikes
from sbi_dash.spikes.readers import load_spikes
from sbi_dash.ui.loading.dataset import Draft
from sbi_dash.ui.loading.loader import Loader


def open_example(loader: Loader, name: str) -> None:
    loader.make("Simulating the example", lambda _: example_draft(name))


def example_draft(name: str) -> Draft:
    """Through a file, so that an example is treated exactly as an upload would be."""
    example = EXAMPLES[name]
    with tempfile.TemporaryDirectory(prefix="sbi-dash-") as folder:
        path = Path(folder, example.file_name)
        write_spikes(example.recording(), path)
        spikes = load_spikes(path)
    notes = (f"Simulated: {example.description}",)
    return Draft(f"Example: {name.lower()}", notes, spikes=spikes, example=name)
