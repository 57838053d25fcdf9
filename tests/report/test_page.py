import json
import shutil

import pytest

from nmt.evaluation.analysis import analyse
from nmt.evaluation.systems import System
from nmt.evaluation.training_text import Imprint
from nmt.report.page import write_report
from nmt.translator import Alignment
from tests.report.pages import figures_in, sample_pairs, spoilt

MARKUP = '</script><img src=x onerror="window.ran=1"><!--<script>{{ 7 * 7 }}&amp;'
OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
OFFLINE += ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def analysis():
    sources, references = sample_pairs(60)
    sources[0], references[0] = MARKUP, MARKUP + "\ud800"
    sources[1], references[1] = "Where is the Quokka?" + " Where?" * 30, "袋鼠在哪里？"
    good, bad = [MARKUP, "袋鼠在哪儿？", *references[2:]], spoilt(references, 0.3)
    bad[1:3] = "袋鼠" * 80, ""
    systems = [
        System(
            MARKUP,
            good,
            alignments=[Alignment([MARKUP, "tea"] * 10, ["茶"], [[0.05] * 20])],
            curves=[{"step": 20, "loss": 5.0}, {"step": 20, "dev_bleu": 3.0}],
            training=Imprint.of([(sources[1], "袋鼠")]).against(sources),
        ),
        System("runs/" + "long" * 30, bad),
    ]
    return analyse(systems, sources, [references], "en", "zh", ter=True)


@pytest.fixture(scope="module")
def report(analysis, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(path, analysis, MARKUP, [MARKUP], {MARKUP: [[MARKUP] * 2] * 2})
    return path


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH, so the report was not tested in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def page(tab, report):
    """The open report, which must ask for no other file and raise no error."""
    events = []
    for kind in "request", "pageerror", "console":
        tab.on(kind, lambda event: events.append(getattr(event, "url", event)))
    tab.goto(report.as_uri())
    yield tab
    assert events == [report.as_uri()]


def lines_shown(page):
    labels = page.locator("#rows tr:first-child .figure").all_text_contents()
    return [int(label.removeprefix("line ")) for label in labels]


def test_the_page_shows_the_figures_and_users_text_as_text(page, analysis):
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    assert page.title() == MARKUP
    assert page.locator("#rows .text").all_text_contents()[:3] == [
        MARKUP,
        MARKUP + "\ufffd",
        MARKUP,
    ]
    systems = analysis.figures["systems"]
    scores = [f"{system[name]:.2f}" for system in systems for name in ("bleu", "chrf", "ter")]
    assert page.locator("#scores strong").all_text_contents() == scores
    assert page.text_content(".verdict b").startswith(f"{MARKUP} is significantly better")
    assert "1 of 60" in page.text_content("[role=alert]")
    assert page.locator(".chart svg").count() == 4
    assert page.locator("#attention text", has_text="茶").is_visible()
    with page.expect_download() as download:
        page.click("#download")
    assert json.loads(download.value.path().read_bytes()) == analysis.figures


def test_sentences_can_be_searched_filtered_and_sorted(page, analysis):
    assert lines_shown(page) == list(range(1, 26))
    page.click("#more")
    page.click("#more")
    assert lines_shown(page) == list(range(1, 61))
    assert page.is_hidden("#more")
    for query in "quOKKa", "在哪儿？":
        page.fill("#search", query)
        assert lines_shown(page)[0] == 2
    assert page.locator("#rows mark").all_text_contents()[:2] == ["里", "儿"]
    page.fill("#search", "")
    page.select_option("#show", "empty")
    assert lines_shown(page) == [3]
    page.select_option("#show", "all")
    page.select_option("#sort", "chrf 1")
    assert lines_shown(page)[0] == 3
    page.select_option("#sort", "length")
    page.check("#descending")
    lengths = [analysis.lengths[line - 1] for line in lines_shown(page)]
    assert lengths == sorted(analysis.lengths, reverse=True)[:25]


def test_nothing_sticks_out_of_the_window(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width in 320, 700, 1280:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        boxes = [score.bounding_box() for score in page.locator("#scores strong").all()]
        assert all(0 < box["x"] < width - box["width"] for box in boxes)


def test_markup_is_escaped_in_the_file(report, analysis):
    assert "<img" not in report.read_text(encoding="utf-8")
    assert figures_in(report) == analysis.figures


def test_a_test_set_with_no_word_and_no_output_gets_a_report(tmp_path):
    write_report(tmp_path / "r.html", analyse([System("a", [""])], [], [["?"]], "zh", "en"))
    (system,) = figures_in(tmp_path / "r.html")["systems"]
    assert (system["bleu"], system["empty"], system["by_frequency"]) == (0, 1, [])
