"""NeuroExplorer's binary .nex files."""

from __future__ import annotations

from pathlib import Path

from neo.rawio.neuroexplorerrawio import NeuroExplorerRawIO

from sbi_dash.errors import InputError
from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.trains import Trains, units_from
from sbi_dash.spikes.wording import shortened


def read_nex(path: Path) -> Trains:
    file = NeuroExplorerRawIO(str(path))
    file.parse_header()
    channels = file.header["spike_channels"]
    # A waveform variable, the kind that has a voltage unit, repeats its neuron's times.
    neurons = [index for index, channel in enumerate(channels) if not channel["wf_units"]]
    counts = {index: int(file.spike_count(0, 0, index)) for index in neurons or range(len(channels))}
    check_limit("spikes", sum(counts.values()))
    trains = []
    for index, count in counts.items():
        name, ticks = str(channels[index]["name"]), file.get_spike_timestamps(0, 0, index, None, None)
        if len(ticks) != count:
            raise InputError(f"The file is cut short: {shortened(name)} has {len(ticks)} of {count} spikes.")
        trains.append((name, ticks))
    header = file.global_header
    result = Trains(units_from(trains), "a NeuroExplorer file", "samples", float(header["freq"]))
    if header["tbeg"] < header["tend"]:
        ends_on_spike = any(header["tend"] in unit.times[-1:] for unit in result.units)
        result.epochs = [int(header["tbeg"]), int(header["tend"]) + ends_on_spike]
    return result
