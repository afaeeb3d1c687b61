"""The lesson's numbers, without a browser."""

import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import panel as pn
import pytest
from bokeh.models import ColumnDataSource
from scipy import stats

from sbi_dash.inference.curve import Curve
from sbi_dash.plots.lesson.guesses import GuessChart
from sbi_dash.plots.numbers import as_csv, numbers_of
from sbi_dash.ui.learn import (
    breaking,
    coverage,
    four_neurons,
    hidden_neurons,
    puzzle,
    race,
    sampling,
    sharpening,
)
from sbi_dash.ui.learn.faults import FAULTS
from sbi_dash.ui.learn.networks import PAPER_METHOD, TRUE_P, shared
from sbi_dash.ui.learn.tab import STEPS, LearnTab
from sbi_dash.ui.visitor import Visitor


@pytest.fixture
def open_step(loop):
    """The tab as a link opens it, and its step once that has been painted."""

    def open_one(**arguments):
        tab = LearnTab(Visitor(loop.put, arguments))
        tab.active = True
        step = tab.built[tab.step]
        settle(loop, step)
        return tab, step

    return open_one


def settle(loop, step):
    loop.run_until(lambda: not step.job.running)
    assert step.job.error == ""


@pytest.mark.parametrize("step", STEPS)
def test_every_formula_is_mathml_with_no_latex_left(step):
    page = ElementTree.fromstring(step.words.exposition())
    formulas = page.findall(".//{http://www.w3.org/1998/Math/MathML}math")
    assert len(formulas) == len(step.words.formulas) > 0
    assert "\\" not in "".join(page.itertext())


@pytest.mark.parametrize("w", [0.05, 0.2, 0.6])
def test_the_four_neurons_follow_the_printed_formula_and_stay_alive(w):
    graph, potentials, fired, frames = four_neurons.film(w, False)
    assert [
        (np.flatnonzero(side) + 1).tolist() for side in (graph[:, 0], graph[0], graph[:, 1], graph[1])
    ] == [
        [2, 3],
        [2, 4],
        [1, 3],
        [1, 3, 4],
    ]
    expected = ~fired[1:] * (potentials[:-1] + w * (fired[1:].astype(int) @ graph))
    np.testing.assert_allclose(potentials[1:], expected, atol=1e-6)
    assert fired[-100:].any(axis=0).all()
    assert not any("died out" in frame["text"] for frame in frames)


def test_cutting_the_loops_kills_the_network():
    film = four_neurons.film(0.2, True)
    assert next(t for t, frame in enumerate(film.frames) if "died out" in frame["text"]) == 14
    assert not film.fired[15:].any()


def test_the_hidden_inputs_are_in_proportion():
    half, whole = hidden_neurons.glimpse(500, 1), hidden_neurons.glimpse(1000, 1)
    assert half.observed_inputs / half.inputs == pytest.approx(0.5, abs=0.03)
    assert whole.observed_inputs == whole.inputs
    assert hidden_neurons.power_of_two(990) == "about 10²⁹⁸"
    assert hidden_neurons.power_of_two(0) == "1"


@pytest.mark.parametrize("statistic", ["rate", "shape"])
def test_the_histogram_settles_on_the_table_of_its_own_p_only(statistic):
    def distance(values, density):
        below = np.cumsum(density.y) - density.y / 2
        return stats.ks_1samp(values, lambda x: np.interp(x, density.x, below / density.y.sum())).statistic

    own, other = sampling.pile(0.03, 5000, statistic), sampling.pile(0.032, 1, statistic)
    assert len(own.values) == 5000
    assert distance(own.values, own.density) < 0.05
    assert distance(own.values, other.density) > 0.12


def test_four_times_the_neurons_halve_the_interval():
    totals = sharpening.terms(64, 1).totals
    widths = [np.diff(totals[s - 1].interval)[0] for s in (1, 4, 16, 64)]
    np.testing.assert_allclose(widths, [0.0114, 0.0057, 0.0029, 0.0015], atol=1e-4)


def test_puzzles_differ_and_can_be_solved():
    riddles = [puzzle.riddle(number) for number in range(1, 41)]
    assert [riddle.true_p for riddle in riddles[:3]] == [0.0731, 0.0328, 0.0684]  # Links hold for good.
    assert len({riddle.true_p for riddle in riddles}) > 35
    assert sum(low <= r.true_p <= high for r in riddles for low, high in [r.fit.curve.interval]) >= 34


def test_the_guess_chart_shows_nothing_of_the_curve_beyond_the_guesses():
    def drawn(peak, true_p):
        p, chart = np.linspace(0.01, 0.09, 81), GuessChart()
        chart.show(Curve(p, -1e5 * (p - peak) ** 2, 0.95), [0.05], true_p)
        sources = chart.figure.select(ColumnDataSource)
        numbers = [np.ravel(column) for source in sources for column in source.data.values()]
        ranges = [[axis.start, axis.end] for axis in (chart.figure.x_range, chart.figure.y_range)]
        return np.concatenate([*numbers, *ranges]).round(6).tolist()

    # Peaks to either side give the guess the same score.
    assert sorted(drawn(0.03, None)) == sorted(drawn(0.07, None))
    assert sorted(drawn(0.03, 0.03)) != sorted(drawn(0.07, 0.07))


def test_a_new_puzzle_is_hidden_again_and_leaves_the_settings_alone(loop, open_step):
    tab, step = open_step(step="5", puzzle="2")
    step.revealed = True
    settle(loop, step)
    assert "0.0328" in step.tiles.__panel__().object
    step.number = 3
    settle(loop, step)
    assert "Hidden" in step.tiles.__panel__().object
    assert set(tab.visitor.link.query.split("&")) == {"step=5", "puzzle=3"}


def test_intervals_miss_as_often_as_promised_unless_the_shared_graph_is_ignored():
    def chance(s, method, level):
        misses = sum(int(coverage.draw(batch, s, method, level).missed.sum()) for batch in (1, 2, 3))
        return stats.binomtest(misses, 300, 1 - level).pvalue

    assert chance(10, PAPER_METHOD, 0.95) > 0.01
    assert chance(10, PAPER_METHOD, 0.8) > 0.01
    assert chance(1000, "default", 0.95) > 0.01
    assert chance(1000, PAPER_METHOD, 0.95) < 1e-10
    assert coverage.usual_misses(0.95) == stats.binom.interval(0.95, 100, 0.05)


def test_only_a_long_recording_finds_the_connections_and_simulation_is_closer_on_average():
    (short, errors), (long, _) = race.race(1, 10_000, 20), race.race(1, 500_000, 20)
    assert short.found.too_short
    assert not long.found.too_short
    assert [(heat.found.connected & heat.real).sum() for heat in (short, long)] == [0, 10]
    assert long.real.sum() == 11
    assert short.p_hat == pytest.approx(TRUE_P, abs=0.002)
    assert 14 < errors.perfect[1] / errors.simulated[1] < 24


@pytest.mark.parametrize("fault", FAULTS)
def test_every_fault_starts_harmless_and_all_but_a_wrong_n_are_caught(fault):
    assert breaking.trial(fault, 0).tone == "success"
    broken = breaking.trial(fault, 100)
    if fault == "Wrong n":
        assert broken.fit.p == pytest.approx(2 * TRUE_P, rel=0.05)
        assert "the answer is wrong" in broken.verdict
    else:
        assert broken.fit.verdict == "rejected"
        assert broken.fit.findings[0].text in broken.verdict


@pytest.mark.parametrize(
    ("fault", "strength", "tone"),
    [
        ("Missed spikes", 10, "success"),
        ("Missed spikes", 15, "error"),
        ("Wrong w", 20, "warning"),
        ("Wrong w", 40, "error"),
    ],
)
def test_faults_are_noticed_where_the_lecturers_page_says(fault, strength, tone):
    assert breaking.trial(fault, strength).tone == tone


def test_every_step_paints_at_the_ends_of_its_settings(loop, open_step):
    for number in range(1, len(STEPS) + 1):
        _, step = open_step(step=str(number))
        for name in step.settings:
            parameter, usual = step.param[name], getattr(step, name)
            ends = (1e-9, 1 - 1e-9) if name == "level" else getattr(parameter, "bounds", None) or ()
            for value in [*(getattr(parameter, "objects", None) or ends), usual]:
                setattr(step, name, value)
                settle(loop, step)


@pytest.mark.parametrize(
    ("number", "heading"),
    [
        (1, "Step t,Neuron,V,X"),
        (2, "Time (ms)"),
        (3, "Density"),
        (4, "Log-likelihood"),
        (6, "p from"),
        (7, "Mean error"),
        (8, "Tail probability"),
    ],
)
def test_the_figures_download_as_their_numbers(open_step, number, heading):
    _, step = open_step(step=str(number))
    tables = [
        as_csv(numbers_of(pane.object.children[0].elements[0]))
        for pane in step.__panel__().select(pn.pane.Bokeh)
    ]
    assert any(heading in table.splitlines()[0] for table in tables)
    assert all(len(table.splitlines()) > 1 for table in tables)


def test_steps_are_built_when_shown_and_rest_when_left(open_step):
    tab, first = open_step()
    assert list(tab.built) == [1]
    tab.step = 4
    assert (list(tab.built), first.active, tab.built[4].active) == ([1, 4], False, True)
    tab.active = False
    assert not tab.built[4].active


def test_a_bad_step_or_puzzle_in_a_link_gets_a_message_and_the_default(open_step):
    tab, _ = open_step(step="9")
    assert tab.step == 1
    assert "from 1 to 8" in tab.visitor.link.problems[0]
    tab, step = open_step(step="5", puzzle="1e99")
    assert step.number == 1
    assert "from 1 to 9,999" in tab.visitor.link.problems[0]


def test_a_class_that_asks_at_once_computes_once_and_old_results_are_let_go():
    calls, all_ready = [], threading.Barrier(30)

    @shared(2)
    def work(seed):
        calls.append(seed)
        return np.random.default_rng(seed).random(10**6).sum()

    def student(_):
        all_ready.wait()
        return work(1)

    with ThreadPoolExecutor(30) as pool:
        assert len(set(pool.map(student, range(30)))) == 1
    for seed in (2, 3, 1):
        work(seed)
    assert calls == [1, 2, 3, 1]
