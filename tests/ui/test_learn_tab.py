"""The lesson in a browser."""

import re

import pytest
from playwright.sync_api import expect

WINDOW_END = "Bokeh.documents[0].get_model_by_name('lesson time').end"


@pytest.fixture
def lesson(dashboard):
    dashboard.press("Learn")
    dashboard.sees("t = 30.")
    return dashboard


def test_the_network_steps_plays_and_pauses_when_left(lesson):
    for _ in range(4):
        lesson.press("Step")
    lesson.sees("t = 34. Neuron 2 fired and reset to 0. Neurons 1, 3 and 4 got input.")
    assert lesson.page.evaluate(WINDOW_END) == 34.5
    for away, text, back in (("Next", "Terms in the sum", "Previous"), ("Simulate", "gamma shape", "Learn")):
        before = lesson.page.evaluate(WINDOW_END)
        lesson.press("Play")
        lesson.page.wait_for_function(f"() => {WINDOW_END} > {before + 1}")
        lesson.press(away)
        lesson.sees(text)
        lesson.press(back)
        expect(lesson.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    lesson.press("Cut")
    lesson.sees("died out for good")


def test_the_lesson_from_start_to_finish_on_the_keyboard(lesson):
    def go_on(text):
        lesson.page.get_by_role("button", name="Next").press("Enter")
        lesson.sees(text)
        expect(lesson.page.locator("math").filter(visible=True).first).to_be_visible()
        expect(lesson.page.get_by_role("button", name="Next")).to_be_focused()

    def push(label, text):
        lesson.page.get_by_role("button", name=label, exact=True).press("Space")
        lesson.sees(text)

    go_on("0 of 124")
    lesson.enter("Time steps T", "1")
    lesson.sees("about 10²⁹⁸")
    go_on("table: 149.8 Hz")
    push("+1,000", "1,020 neurons")
    assert sum(lesson.data("lesson histogram", "top")) == 1020
    go_on("p̂ from 1 neuron")
    push("Add a neuron", "p̂ from 2 neurons")
    go_on("Your best so far")
    go_on("4 of 100")
    push("1,000", "36 of 100")
    assert len(lesson.data("lesson misses", "x0")) == 36
    go_on("times closer at s = 20")
    go_on("The interval holds the true p")
    lesson.enter("Strength (%)", "50")
    lesson.sees("The model is rejected")
    push("Wrong n", "the answer is wrong")
    push("4. Add neurons", "p̂ from 2 neurons")
    expect(lesson.page).to_have_url(re.compile("step=4"))


def test_a_puzzle_link_sends_no_answer_before_reveal(visit, server):
    page, received = visit(server.url), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(str(frame))))
    page.goto(f"{server.url}?tab=Learn&step=5&puzzle=2")
    expect(page.get_by_text("puzzle 2", exact=True)).to_be_visible()
    answer = re.compile(r"0\.0328(?!\d)")
    assert not answer.search("".join([*received, page.url, page.content()]))
    page.get_by_role("button", name="Reveal").click()
    expect(page.get_by_text("0.0328", exact=True)).to_be_visible()
    assert answer.search("".join(received))
    assert not re.search("0328|reveal", page.url)
    page.get_by_role("button", name="New puzzle").click()
    expect(page.get_by_text("Hidden", exact=True)).to_be_visible()
    expect(page).to_have_url(re.compile(r"puzzle=(?!2$)\d+$"))


def test_the_network_diagram_downloads_like_any_figure(open_link):
    lesson = open_link("tab=Learn")
    lesson.sees("t = 30.")
    files = {}
    for kind in ("SVG", "CSV"):
        lesson.page.locator(".player .download-figure").click()
        with lesson.page.expect_download() as download:
            lesson.press(kind)
        files[kind] = download.value.path().read_text(encoding="utf-8-sig")
    assert "V = 0.20" in files["SVG"]
    assert "var(" not in files["SVG"]
    assert files["CSV"].splitlines()[2].startswith("30,2,0.2")
