"""Our model in Brian2's C++ standalone mode: the baseline of `simulator.py`.

    PYTHON brian2_model.py FOLDER

PYTHON has `brian2` and `setuptools` (on Python 3.11 also `numpy<2.3`), and g++ is installed. FOLDER holds
`job.json` and `edges.npy`. The program is built there, so the next job recompiles only what differs.
Each line of input runs it once, and is answered with the seconds of the run alone and the mean rate.
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import brian2
import numpy as np

folder = Path(sys.argv[1])
job = SimpleNamespace(**json.loads((folder / "job.json").read_text()))
sources, targets = np.load(folder / "edges.npy")

brian2.set_device("cpp_standalone", build_on_run=False)
brian2.defaultclock.dt = brian2.ms
brian2.seed(1)

# Settings are written into the code, and those with no effect are left out, as a user of Brian2 would.
x = f"(v + {job.baseline})" if job.baseline else "v"
chance = {
    "linear": x,
    "saturating": f"{x} / (1 + {x})",
    "sigmoid": f"1 / (1 + exp({job.steepness} * ({job.midpoint} - {x})))",
}[job.phi]
neurons = brian2.NeuronGroup(job.n, "v : 1", threshold=f"rand() < {chance}", reset="v = 0")
neurons.v = job.v0
if job.decay < 1:
    neurons.run_regularly(f"v *= {job.decay}", when="after_thresholds")
synapses = brian2.Synapses(neurons, neurons, on_pre=f"v_post += {job.w}")
synapses.connect(i=sources, j=targets)
monitor = brian2.SpikeMonitor(neurons, record=job.record_all)
brian2.run(job.steps * brian2.ms)
brian2.device.build(directory=str(folder / "build"), run=False, with_output=False)

for _ in sys.stdin:
    brian2.device.run(with_output=False)
    print(brian2.device._last_run_time, monitor.count[:].mean() / job.steps, flush=True)
