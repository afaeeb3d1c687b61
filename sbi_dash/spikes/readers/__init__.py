"""From the files that labs have to a Recording."""

from __future__ import annotations

from pathlib import Path

from sbi_dash.spikes.recording import Recording


def read_spikes(source: str | Path, *, bin_width: float = 0.001) -> Recording:
    """Read a CSV with the columns `unit,time_s`."""
    import pandas as pd

    table = pd.read_csv(source, dtype={"unit": str}, float_precision="round_trip")
    times = {name: rows.dropna() for name, rows in table.groupby("unit")["time_s"]}
    if "observed_from_s" not in table:
        return Recording.from_times(times, bin_width=bin_width)
    epochs = table[["observed_from_s", "observed_to_s"]].dropna()
    return Recording.from_times(times, epochs=epochs, bin_width=bin_width)
