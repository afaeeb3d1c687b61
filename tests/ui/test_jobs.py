import threading
import time

import pytest

from sbi_dash.errors import InputError
from sbi_dash.model.parameters import Model
from sbi_dash.ui.jobs import Job
from sbi_dash.ui.limits import CAP_VARIABLE, check_cost
from sbi_dash.ui.visitor import Visitor


class Endless:
    """Work that ends only by being cancelled."""

    def __init__(self):
        self.started, self.stopped = threading.Event(), threading.Event()

    def __call__(self, progress):
        self.started.set()
        try:
            while True:
                progress(0.5)
                time.sleep(0.01)
        finally:
            self.stopped.set()


def test_a_result_that_is_already_on_its_way_loses_to_a_newer_request(loop):
    job, results = Job("Working", loop.put), []
    job.start(lambda _: "old", results.append)
    deliver_old = loop.get(timeout=60)
    job.start(lambda _: "new", results.append)
    loop.run_until(lambda: not job.running)
    deliver_old()
    assert results == ["new"]


def test_progress_is_reported_and_cancel_stops_the_thread(loop):
    job, work = Job("Working", loop.put), Endless()
    job.start(work, pytest.fail)
    loop.run_until(lambda: job.fraction == 0.5)
    job.cancel()
    assert work.stopped.wait(60)
    assert (job.running, job.cancelled) == (False, True)


@pytest.mark.parametrize(
    ("error", "shown"),
    [(InputError("Lower n."), "Lower n."), (KeyError("/private"), "went wrong (KeyError)")],
)
def test_errors_become_text(loop, error, shown):
    def fail(_):
        raise error

    job = Job("Working", loop.put)
    job.start(fail, pytest.fail)
    loop.run_until(lambda: not job.running)
    assert shown in job.error
    assert "private" not in job.error


def test_light_work_passes_heavy_work_and_leaving_cancels_it_all(loop):
    visitor, works, results = Visitor(loop.put), [Endless() for _ in range(300)], []
    for work in works:
        visitor.job("Heavy").start(work, pytest.fail, seconds=30)
    try:
        assert works[0].started.wait(60)
        visitor.job("Light").start(lambda _: 1, results.append)
        loop.run_until(lambda: results)
        assert not works[-1].started.is_set()
    finally:
        visitor.close()
    assert works[0].stopped.wait(60)


def test_nothing_is_simulated_until_a_tab_wants_it(loop):
    visitor = Visitor(loop.put)
    visitor.param.update(model=Model(n=20), steps=500)
    assert not visitor.simulation.running
    visitor.wants_run = True
    loop.run_until(lambda: visitor.run)
    assert (visitor.run.model.n, visitor.run.steps) == (20, 500)
    visitor.wants_run = False
    visitor.wants_run = True
    assert not visitor.simulation.running


def test_the_operator_can_raise_the_cap(monkeypatch):
    with pytest.raises(InputError, match="Lower T to") as refusal:
        check_cost(Model(), 10**9)
    check_cost(Model(), int(str(refusal.value).split("Lower T to ")[1].split(" ")[0].replace(",", "")))
    monkeypatch.setenv(CAP_VARIABLE, "5000")
    check_cost(Model(), 10**9)
    monkeypatch.setenv(CAP_VARIABLE, "long")
    with pytest.raises(InputError, match=CAP_VARIABLE):
        check_cost(Model(), 10)
