import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sbi_dash.cached import cached_property
from sbi_dash.errors import InputError
from sbi_dash.model.parameters import Model
from sbi_dash.model.run import simulate
from sbi_dash.parallel import cores
from sbi_dash.studies.settings import Settings
from sbi_dash.ui.inference.tab import InferenceTab
from sbi_dash.ui.job_bar import JobBar
from sbi_dash.ui.plan.tab import PlanTab
from sbi_dash.ui.serving import lanes
from sbi_dash.ui.serving.jobs import Job
from sbi_dash.ui.serving.lanes import LIGHT, lane_for
from sbi_dash.ui.serving.limits import CAP_VARIABLE, check_cost
from sbi_dash.ui.studies.rerun import Rerun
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


@pytest.fixture
def crowd(loop):
    """Makes visitors, who all leave at the end. Each has a `schedule` of their own."""
    visitors = []

    def arrive():
        visitors.append(Visitor(lambda action: loop.put(action)))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.close()


def occupy(visitor, seconds):
    job, work = visitor.job("Working"), Endless()
    job.start(work, pytest.fail, seconds=seconds)
    return job, work


@pytest.mark.parametrize("seconds", [0, 5, 500])
def test_one_visitor_cannot_fill_a_lane_and_leaving_cancels_it_all(crowd, loop, seconds):
    greedy, results, share = crowd(), [], lane_for(seconds).share
    works = [occupy(greedy, seconds)[1] for _ in range(50)]
    assert all(work.started.wait(60) for work in works[:share])
    crowd().job("Other").start(lambda _: 1, results.append, seconds=seconds)
    loop.run_until(lambda: results)
    assert not any(work.started.is_set() for work in works[share:])
    greedy.close()
    assert all(work.stopped.wait(60) for work in works[:share])


def test_light_work_passes_full_lanes_and_slow_work_is_told_that_it_waits(crowd, loop):
    busy = [occupy(crowd(), seconds) for seconds in (5, 500) for _ in range(lane_for(seconds).places)]
    assert all(work.started.wait(60) for _, work in busy)
    (waiting, work), results = occupy(crowd(), 5), []
    crowd().job("Light").start(lambda _: 1, results.append)
    loop.run_until(lambda: results)
    assert "waiting for the server" in JobBar(waiting).status["text"]
    assert not work.started.is_set()
    busy[0][0].cancel()
    loop.run_until(lambda: not waiting.queued)
    assert work.started.wait(60)
    assert JobBar(waiting).status["text"] == "Working"


def test_details_hold_up_no_main_result(crowd, loop):
    for _ in range(20):
        job = crowd().job("Detail")
        job.is_detail = True
        job.start(Endless(), pytest.fail)
    results = []
    crowd().job("Main").start(lambda _: 1, results.append)
    loop.run_until(lambda: results)
    assert results == [1]


def test_one_objects_slow_property_does_not_hold_up_anothers():
    both_inside = threading.Barrier(2, timeout=60)

    class Slow:
        @cached_property
        def value(self):
            return both_inside.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda _: Slow().value, range(2))) == [0, 1]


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


def test_the_operator_can_lower_n_for_links_too(monkeypatch, loop):
    monkeypatch.setenv("SBI_DASH_MAX_NEURONS", "2000")
    assert Visitor(loop.put, {"n": "2000"}).model.n == 2000
    visitor = Visitor(loop.put, {"n": "2001"})
    assert visitor.model.n == Model.n
    assert "SBI_DASH_MAX_NEURONS" in visitor.link.problems[0]


def test_the_cap_on_n_holds_wherever_a_network_is_simulated(monkeypatch, loop):
    monkeypatch.setenv("SBI_DASH_MAX_NEURONS", "2000")
    visitor = Visitor(loop.put)
    visitor.param.update(model=Model(n=2001), recording=simulate(Model(), steps=2000, seed=1).recording)
    PlanTab(visitor).active = True
    inference = InferenceTab(visitor)
    inference.choices.assumed.n = 2001
    inference.choices.confirmed = inference.active = True
    rerun = Rerun(visitor, pytest.fail)
    rerun.propose(["accuracy"], lambda: Settings(model=visitor.model))
    assert "allows 2,000 neurons" in rerun._cost.__panel__().object
    loop.run_until(lambda: not any(job.running for job in visitor._jobs))
    refused = [job.label for job in visitor._jobs if "allows 2,000 neurons" in job.error]
    assert refused == ["Planning", "Inferring"]


def test_a_plan_for_a_huge_network_is_slow_work_or_refused(loop):
    visitor = Visitor(loop.put)
    visitor.model = Model(n=50_000, p=0.5)
    tab = PlanTab(visitor)
    tab.active = True
    assert tab._job.error.endswith("Lower n.")
    visitor.model = Model(n=20_000)
    assert lane_for(tab._job._request[2]) is not LIGHT
    visitor.close()


def test_slow_work_pauses_while_light_work_fills_the_cores(crowd, monkeypatch):
    monkeypatch.setattr(lanes, "_LONGEST_PAUSE", 60)
    light = [(crowd(), Endless()) for _ in range(min(cores(), LIGHT.places))]
    for visitor, work in light:
        visitor.job("Light").start(work, pytest.fail)
        assert work.started.wait(60)
    slow = Endless()
    crowd().job("Slow").start(slow, pytest.fail, seconds=5)
    assert not slow.started.wait(0.2)
    light[0][0].close()
    assert slow.started.wait(30)
