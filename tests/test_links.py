import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.runs import ROOT

# Not the whole tree, which also holds environments and runs.
FOLDERS = "benchmarks", "checkpoints", "configs", "data/sample", "docs", "nmt", "tests"
PAGES = sorted(
    [*ROOT.glob("*.md"), *ROOT.glob("data/*.md")]
    + [page for folder in FOLDERS for page in (ROOT / folder).rglob("*.md")]
)


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parse(page)
    titles = [tokens[i + 1].content for i, each in enumerate(tokens) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    inline = [child for token in parse(page) for child in token.children or ()]
    for link in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
        url = urlsplit(link)
        if url.scheme:
            continue
        file = page.parent / unquote(url.path) if url.path else page
        if not file.exists() or (url.fragment and unquote(url.fragment) not in anchors(file)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`\n[1](#a-b) [2](page.md#c) ![3](gone.svg)\n```\n# c\n```", "utf-8")
    assert list(broken_links(page)) == ["page.md#c", "gone.svg"]
