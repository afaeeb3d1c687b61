import numpy as np
from unconnected_trains import steady

import sbi_dash as sd
from sbi_dash.inference.reconstruction import true_subgraph
from sbi_dash.ui.inference import second_opinion
from sbi_dash.ui.visitor import Visitor


def marks(dashboard, name):
    return list(zip(dashboard.data(name, "y"), dashboard.data(name, "x"), strict=True))


def test_shows_what_python_finds_in_a_simulation_and_in_a_rejected_recording(dashboard, tmp_path):
    run = sd.simulate(sd.Model(), steps=100_000, seed=1, record=0)
    found = sd.reconstruct(run.record(np.random.default_rng(0).permutation(1000)[:20]))
    dashboard.press("Inference")
    dashboard.sees(found.headline)
    dashboard.sees("Hollow marks were missed")
    assert marks(dashboard, "detected connections") == list(map(tuple, np.argwhere(found.connected)))
    assert marks(dashboard, "true subgraph") == list(map(tuple, np.argwhere(true_subgraph(run, found.names))))
    dashboard.enter("Observed neurons s", "1")
    dashboard.sees("It takes two units")
    dashboard.does_not_see("True subgraph")

    a, b, c = steady(np.random.default_rng(0), 3, 900)
    path = tmp_path / "spikes.csv"
    sd.write_spikes(sd.Recording.from_times({"<b>a</b>": a, "b": np.r_[b, a[::20] + 0.003], "c": c}), path)
    dashboard.press("Recording")
    dashboard.page.locator("input[type=file]").first.set_input_files(path)
    dashboard.sees("for spikes.csv, then confirm")
    dashboard.press("Confirm n and w")
    dashboard.sees("1 connection detected among 6 ordered pairs")
    dashboard.sees("Its share is not the model’s p")
    dashboard.sees("1 of 1, by z-score")
    assert dashboard.page.get_by_role("row", name="<b>a</b> b ").count() == 1
    dashboard.does_not_see("True subgraph")


def test_works_only_for_new_units_and_waits_to_be_asked_when_costly(loop, monkeypatch):
    run = sd.simulate(sd.Model(), steps=100_000, seed=1, record=6)
    card = second_opinion.SecondOpinion(Visitor(loop.put))
    job = card._job

    def show(recording, **options):
        card.show(sd.infer(recording, n=1000, w=0.01, **options), run)

    show(run.recording)
    assert job.running
    card.stop()
    show(run.recording)
    assert job.running
    loop.run_until(lambda: not job.running)
    show(run.recording, level=0.8)
    assert not job.running
    assert "80%:" in card._tiles.__panel__().object

    monkeypatch.setattr(second_opinion, "_UNASKED_SECONDS", 0)
    show(run.recording.select(run.recording.names[:4]))
    assert (job.running, card._button.visible, card._result.visible) == (False, True, False)
    card._button._handle_msg("Look for connections")
    job.cancel()
    assert (card._button.visible, card._result.visible) == (True, False)
    card._button._handle_msg("Look for connections")
    loop.run_until(lambda: card._result.visible)
    assert "of 12 ordered pairs" in card._tiles.__panel__().object
