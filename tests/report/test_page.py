import json

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import sbi_dash as sd
from sbi_dash.plots.style import new_figure
from sbi_dash.report.blocks import Bullets, Callout, Code, Facts, Grid, Picture, Tile, TileRow
from sbi_dash.report.page import Section, html_page

MARKUP = ["</script>", "<!--", "<script>", "<b>", "</style>", "</title>", '"', "'", "&amp;", "\\", "x"]


def page_of(text):
    figure = new_figure(text, "y")
    figure.line([0, 1], [0, 1])
    blocks = [
        *(text, Callout(text, "info", text), Bullets([text]), Code(text), Facts({text: text})),
        *(TileRow([Tile(text, text, text)]), Picture(figure, text, text)),
        *(Grid([text], [[text]], text, folded) for folded in (False, True)),
    ]
    return html_page(text, [Section(text, blocks)], subtitle=text)


@settings(max_examples=8, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(text=st.lists(st.sampled_from(MARKUP), min_size=1).map("".join))
@example(text="</script><b>")
@example(text="<!--<script>")
def test_any_text_stays_text(parse, text):
    page = parse(page_of(text))
    assert page.tags == parse(page_of("plain")).tags
    assert (page.code, page.rows) == (text, [[text]] * 4)
    assert json.dumps(text) in json.dumps(page.figures)


def test_a_page_carries_the_version_and_only_the_script_that_it_needs():
    bare = html_page("Title", [Section("Words", ["only"]), Section("Empty", [])])
    assert f"sbi-dash {sd.__version__}" in bare
    assert "Empty" not in bare
    assert len(bare) < 50_000 < len(page_of("plain")) < 1_600_000
