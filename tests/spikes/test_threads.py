import numpy as np

from sbi_dash.spikes.recording import Recording
from sbi_dash.spikes.summary import all_notes, unit_table


def test_threads_give_the_same_summary(monkeypatch):
    rng = np.random.default_rng(0)
    recording = Recording.from_times({unit: rng.uniform(0, 9, 20 + unit) for unit in range(7)})
    alone = unit_table(recording), all_notes(recording.between(2, 7).with_bin_width(0.1))
    monkeypatch.setattr("sbi_dash.spikes.threads._WORTH_THREADS", 0)
    assert (unit_table(recording), all_notes(recording.between(2, 7).with_bin_width(0.1))) == alone
