"""NeuroExplorer's binary .nex files."""

from __future__ import annotations

from pathlib import Path

from neo.rawio.neuroexplorerrawio import NeuroExplorerRawIO

from sbi_dash.spikes.limits import check_limit
from sbi_dash.spikes.readers.blame import damaged, reading
from sbi_dash.spikes.readers.trains import Trains, units_from
from sbi_dash.spikes.wording import shortened


def read_nex(path: Path) -> Trains:
    file = NeuroExplorerRawIO(str(path))
    with reading("its list of variables"):
        file.parse_header()
    channels = file.header["spike_channels"]
    # A waveform variable, the kind that has a voltage unit, repeats its neuron's times.
    neurons = [index for index, channel in enumerate(channels) if not channel["wf_units"]]
    counts = {index: int(file.spike_count(0, 0, index)) for index in neurons or range(len(channels))}
    check_limit("spikes", sum(counts.values()))
    trains = []
    for index, count in counts.items():
        name = str(channels[index]["name"])
        with reading(f"the spike times of {name}"):
            ticks = file.get_spike_timestamps(0, 0, index, None, None)
        if len(ticks) != count:
            raise damaged(f"{shortened(name)} has {len(ticks):,} of its {count:,} spikes")
        if count > 1 and not ticks[1:].all():  # Times rise, so only the first can be 0.
            raise damaged(f"the spike times of {shortened(name)} are blank in part")
        trains.append((name, ticks))
    header = file.global_header
    result = Trains(units_from(trains), "a NeuroExplorer file", "samples", float(header["freq"]))
    if header["tbeg"] < header["tend"]:
        ends_on_spike = any(header["tend"] in unit.times[-1:] for unit in result.units)
        result.epochs = [int(header["tbeg"]), int(header["tend"]) + ends_on_spike]
    return result
