import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import param
import pytest
from playwright.sync_api import expect

from sbi_dash.model.examples import EXAMPLES
from sbi_dash.model.parameters import PHI, Model
from sbi_dash.ui.link import Link
from sbi_dash.ui.link_format import ASSUMED, KEYS, NETWORK
from sbi_dash.ui.link_recording import EXAMPLE_KEYS, LinkedRecording
from sbi_dash.ui.visitor import Visitor

ROOT = Path(__file__).parents[2]

# People keep links. These must open as they do now in every later release: add to them, never edit them.
NETWORK_LINK = (
    "n=300&p=0.1&w=0.02&v0=0.5&baseline=0.01&decay=0.9&phi=sigmoid&midpoint=0.7&steepness=5"
    "&reciprocal=false&T=2000&seed=7"
)
TABS_LINK = (
    "p=0.03&T=20000&seed=7&neuron=12&view=1,1.25,10,40&s=33&draw=2&method=rate-gaussian&level=0.9"
    "&precision=10&plan_level=0.8"
)
EXAMPLE_LINK = "tab=Inference&data=fits&source=Recording&s=12&level=0.9&confirmed=true"


def opened(query, loop):
    return Visitor(loop.put, dict(parse_qsl(query, keep_blank_values=True)))


def test_a_stored_link_sets_the_network(loop):
    visitor = opened(NETWORK_LINK, loop)
    variant = {"v0": 0.5, "baseline": 0.01, "decay": 0.9, "phi": "sigmoid", "midpoint": 0.7, "steepness": 5}
    assert visitor.model.settings() == Model(n=300, p=0.1, w=0.02, reciprocal=False, **variant).settings()
    assert (visitor.steps, visitor.seed, visitor.link.problems) == (2000, 7, [])
    assert visitor.link.query == NETWORK_LINK


def test_what_a_link_leaves_out_keeps_its_meaning(loop):
    visitor = opened("", loop)
    assert list(visitor.model.settings().values()) == [1000, 0.01, 0.05, 0.01, 0, 1, "linear", 0.5, 10, True]
    assert (visitor.tab, visitor.steps, visitor.seed, visitor.link.query) == ("Simulate", 100_000, 1, "")


def test_any_settings_come_back_exactly(loop):
    random, sender = np.random.default_rng(0), Visitor(loop.put)
    for _ in range(40):
        numbers = {name: 10 ** random.uniform(-9, 0) for name in ("p", "w", "v0", "decay", "midpoint")}
        kinds = {"phi": PHI[random.integers(3)], "reciprocal": bool(random.integers(2))}
        sender.model = Model(
            n=int(random.integers(2, 2000)), baseline=random.uniform(-1, 1), **numbers, **kinds
        )
        sender.seed = int(random.integers(2**32))
        receiver = opened(sender.link.query, loop)
        assert (receiver.model.settings(), receiver.seed) == (sender.model.settings(), sender.seed)


@pytest.mark.parametrize(
    "bad",
    [
        "p=2",
        "p=nan",
        "w=inf",
        "n=2.5",
        "n=",
        "phi=cubic",
        "reciprocal=2",
        "T=1e9",
        "v0=0." + "1" * 5000,
        "q=1",
    ],
    ids=lambda bad: bad[:12],
)
def test_a_bad_value_gets_a_message_and_the_default_while_the_rest_applies(bad, loop):
    visitor = opened(f"{bad}&seed=7", loop)
    assert (visitor.model.settings(), visitor.steps, visitor.seed) == (Model().settings(), 100_000, 7)
    (problem,) = visitor.link.problems
    assert re.search(rf"\b{bad.partition('=')[0]}\b", problem)
    assert len(problem) < 200
    assert visitor.link.query == "seed=7"


def test_a_costly_link_loses_only_the_setting_at_fault(loop):
    visitor = opened("n=50000&p=0.5&T=90000", loop)
    assert (visitor.link.query, len(visitor.link.problems)) == ("p=0.5&T=90000", 1)


def test_a_value_waits_for_a_tab_that_is_built_later():
    class Later(param.Parameterized):
        level = param.Number(0.95)

    link, later = Link({"level": "0.9"}), Later()
    assert (link.query, link.problems) == ("level=0.9", [])
    link.bind("level", later, "level")
    assert later.level == 0.9
    later.level = 0.95
    assert link.query == ""


def test_an_upload_is_announced_but_never_named(loop):
    sender = opened("", loop)
    sender.link.bind("tab", sender, "tab")
    LinkedRecording(sender)
    sender.param.update(tab="Data", recording=object(), recording_title="patient 7.csv", loaded=1)
    assert sender.link.query == "tab=Data&data=upload"
    receiver = opened(sender.link.query, loop)
    LinkedRecording(receiver)
    assert "made on an uploaded recording" in receiver.link.problems[0]


def test_every_setting_has_a_key_and_every_key_is_documented():
    assert set(NETWORK) == set(Model().settings())
    assert list(EXAMPLE_KEYS.values()) == list(EXAMPLES)
    sources = "".join(path.read_text() for path in Path(ROOT, "sbi_dash/ui").rglob("*.py"))
    assert set(re.findall(r'link\.bind\(\s*"(\w+)"', sources)) <= set(KEYS)
    documented = set(re.findall(r"`(\w+)`", Path(ROOT, "docs/dashboard.md").read_text()))
    assert set(KEYS) - set(ASSUMED) <= documented


def test_a_stored_link_sets_every_tab_and_the_address_follows(open_dashboard, server):
    address = f"{server.url}?{TABS_LINK}"
    dashboard = open_dashboard(replace(server, url=f"{address}&decay=<b>bold</b>"))
    page = dashboard.page
    for text in ("decay = “<b>bold</b>”", "20,000 steps · seed 7", "Neuron 12 (orange)", "from 30 of 1,000"):
        dashboard.sees(text)
    assert np.allclose(dashboard.data("spikes", "time"), 1.125, atol=0.126)
    expect(page).to_have_url(address)
    entries = page.evaluate("history.length")

    dashboard.press("Plan")
    dashboard.sees("within ±10% at the 80% level")
    dashboard.press("Inference")
    dashboard.sees("90% interval")
    dashboard.sees("33 of 1,000 units")
    expect(page.get_by_role("combobox", name="Method")).to_have_value("Paper: rate, Gaussian")
    dashboard.enter("Seed", "1")
    address = address.replace("?", "?tab=Inference&").replace("&seed=7", "")
    expect(page).to_have_url(address)
    assert page.evaluate("history.length") == entries

    dashboard.press("Copy link")
    dashboard.sees("Copied")
    dashboard.field("Seed").press("Control+a")
    dashboard.field("Seed").press("Control+v")
    expect(dashboard.field("Seed")).to_have_value(address)


def test_a_stored_link_opens_an_example_with_its_result(visit, server):
    page = visit(f"{server.url}?{EXAMPLE_LINK}")
    expect(page.get_by_text("given n = 1,000 and w = 0.01").first).to_be_visible()
    expect(page.get_by_text("12 of 20 units").first).to_be_visible()
    expect(page).to_have_url(f"{server.url}?{EXAMPLE_LINK}")
