import json
from html.parser import HTMLParser

import pytest


class Page(HTMLParser):
    """A report as a browser's parser sees it."""

    def __init__(self, html):
        super().__init__()
        self.text, self.code, self.tags, self.rows, self.figures, self.frames = "", "", set(), [], [], []
        self._inside = None
        self.feed(html.decode() if isinstance(html, bytes) else html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._inside = "json" if ("type", "application/json") in attrs else tag
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
        elif tag == "iframe":
            self.frames.append(Page(dict(attrs)["srcdoc"]))

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._inside == "json":
            self.figures.append(json.loads(data))
        elif self._inside not in ("script", "style"):
            self.text += f" {data.strip()}"
        if self._inside == "pre":
            self.code += data
        elif self._inside in ("td", "th"):
            self.rows[-1][-1] += data


@pytest.fixture
def parse():
    return Page
