import re
from contextlib import suppress

import numpy as np
import pytest
from playwright.sync_api import Error, expect

import sbi_dash as sd


def test_the_raster_shows_the_spikes_that_the_library_simulates(dashboard):
    dashboard.sees("from 50 of 1,000 neurons")
    steps = np.rint(np.array(dashboard.data("spikes", "time")) * 1000).astype(int)
    drawn = np.zeros((200, 50), bool)
    drawn[steps, dashboard.data("spikes", "row")] = True
    assert (drawn == sd.simulate(sd.Model(), steps=200, seed=1).raster()[:, :50]).all()


def test_zooming_goes_from_the_whole_run_to_single_spikes(dashboard):
    dashboard.press("Everything")
    dashboard.sees("Density of all 1,000 neurons")
    assert dashboard.data("spikes", "time") == []
    page = dashboard.page
    page.mouse.move(*dashboard.point("spikes", 60, 500))
    page.keyboard.down("Control")
    for _ in range(60):
        page.mouse.wheel(0, -400)
    dashboard.sees("Single spikes")
    dashboard.sees("dots are spikes")
    assert np.allclose(dashboard.data("spikes", "time"), 60, atol=1)


def test_a_late_view_outlasts_the_preview_of_a_long_run(open_link):
    dashboard = open_link("T=1000000&view=900,900.2,0,50")
    dashboard.sees("1,000,000 steps")
    dashboard.enter("Seed", "2")
    dashboard.sees("1,000,000 steps · seed 2")
    assert np.allclose(dashboard.data("spikes", "time"), 900.1, atol=0.11)


def test_dragging_fetches_the_spikes_that_come_into_view(dashboard):
    mouse = dashboard.page.mouse
    mouse.move(*dashboard.point("spikes", 0.18, 30))
    mouse.down()
    mouse.move(*dashboard.point("spikes", 0.02, 30), steps=5)
    mouse.up()
    dashboard.page.wait_for_function(
        "Math.max(...Bokeh.documents[0].get_model_by_name('spikes').data.time) > 0.3"
    )
    assert min(dashboard.data("spikes", "time")) > 0.1


def click(dashboard, source, x, y, outcome):
    """A caption can arrive before its figure has been drawn or has settled, so a miss is tried again."""
    seen = expect(dashboard.page.get_by_text(outcome).filter(visible=True))
    for _ in range(20):
        with suppress(AssertionError, Error):
            dashboard.page.mouse.click(*dashboard.point(source, x, y))
            return seen.to_be_visible(timeout=4000)
    return seen.to_be_visible()


def test_a_click_on_any_figure_follows_that_neuron(dashboard):
    click(dashboard, "spikes", 0.1, 40, "Neuron 40 (orange)")
    dashboard.sees("Intervals of neuron 40")

    degrees, rates = dashboard.data("degrees", "x"), dashboard.data("degrees", "y")
    busiest = int(np.argmax(degrees))
    followed = f"Neuron {busiest} (orange), with 3 of its {degrees[busiest]} inputs"
    click(dashboard, "degrees", degrees[busiest], rates[busiest], followed)

    dashboard.press("Tiny")
    dashboard.sees("Green arrows")
    click(dashboard, "nodes", 1, 0, "Intervals of neuron 2")
    dashboard.press("Next")
    dashboard.sees("Intervals of neuron 3")


def test_presets_set_the_controls_and_the_results(dashboard):
    for preset, p, result in [
        ("Tiny", "0.35", "from all 8 neurons"),
        ("Sparse", "0.005", "p = 0.005 · w = 0.01"),
        ("Tiny", "0.35", "Green arrows"),
        ("Dense", "0.1", "p = 0.1 · w = 0.01"),
        ("Paper’s network", "0.05", "1,000,000 steps"),
    ]:
        dashboard.press(preset)
        dashboard.sees(result)
        expect(dashboard.field("Connection probability p")).to_have_value(p)
        expect(dashboard.page.get_by_role("button", name=preset)).to_have_attribute("aria-pressed", "true")


def test_it_says_when_the_network_saturates_or_dies_out(dashboard):
    dashboard.enter("Connection probability p", "0.6")
    dashboard.sees("The network is saturated")
    dashboard.enter("Connection probability p", "0")
    dashboard.sees("The network died out")
    dashboard.sees("which has no inputs")
    dashboard.page.get_by_text("Model variants", exact=True).click()
    dashboard.enter("Initial potential", "0")
    dashboard.sees("No neuron ever fired")
    dashboard.enter("Baseline", "0.01")
    dashboard.does_not_see("The network died out")
    dashboard.page.get_by_role("combobox", name="Firing function").select_option("sigmoid")
    dashboard.sees("Sigmoid midpoint")


@pytest.mark.parametrize(("n", "shown"), [("2", "from all 2 neurons"), ("20000", "of 20,000 neurons")])
def test_the_smallest_and_largest_networks(dashboard, n, shown):
    dashboard.enter("Time steps T", "100")
    dashboard.enter("Neurons n", n)
    dashboard.sees(re.compile(f"Single spikes.*{shown}"))
