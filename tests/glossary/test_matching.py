from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.errors import UserError
from nmt.glossary import Glossary

INPUTS = Path(__file__).parents[1] / "fixtures/inputs"


def found(terms, text, src="en"):
    spans = Glossary({term: term for term in terms}, src, "xx").find(text)
    return [text[span.start : span.end] for span in spans]


def test_the_example_glossary():
    glossary = Glossary.load(INPUTS / "terms.tsv")
    lines = (INPUTS / "terms.source.txt").read_text("utf-8").splitlines()
    assert [" ".join(span.targets[0] for span in glossary.find(line)) for line in lines] == [
        *("《纽约时报》 纽约", "", "饕餮", "路由器", "路由器 路由器", "C++", "艺术")
    ]


@pytest.mark.parametrize(
    ("term", "form"),
    [
        *[("box", "boxes"), ("battery", "batteries"), ("knife", "knives"), ("child", "children")],
        *[("mouse", "mice"), ("mitochondrion", "mitochondria"), ("bacterium", "bacteria")],
        *[("analysis", "analyses"), ("matrix", "matrices"), ("nucleus", "nuclei")],
        *[("swab", "swabbed"), ("encode", "encoding"), ("infect", "infected"), ("buy", "bought")],
        *[("verify", "verified"), ("free", "freed"), ("CPU", "CPUs"), ("router", "ROUTERS")],
        *[("log in", "logged in"), ("bill of lading", "bills of lading"), ("iPhone", "IPHONE")],
        *[("COVID 19", "COVID-19"), ("real-time", "real time"), ("New\xa0York", "New York")],
        *[("O’Neil", "O'Neil"), ("ｒｏｕｔｅｒ", "router"), ("cafe\u0301", "café")],
        *[("R&amp;D", "R&D"), (".NET", ".NET"), ("C#", "C#"), ("U.S.", "U.S."), ("İzmir", "İzmir")],
    ],
)
def test_a_form_of_a_term_matches(term, form):
    assert found([term], f"See ({form}), or {form} now.") == [form, form]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        *[("art", "start"), ("art", "artist"), ("route", "router"), ("new", "news")],
        *[("rat", "rating"), ("car", "cared"), ("win", "wines"), ("see", "seed"), ("the", "thing")],
        *[
            ("WHO", "who"),
            ("WHO", "Who"),
            ("Will", "will"),
            ("Will", "Willing"),
            ("New York", "new york"),
        ],
        *[("Don", "Don't"), ("Neil", "O’Neil"), ("C", "C++"), ("5", "3.5"), ("caf", "café")],
        *[(".NET", "fish. NET"), ("New York", "New, York"), ("a b", "a - b"), ("id", "user_id")],
    ],
)
def test_another_word_does_not_match(term, text):
    assert found([term], text) == []


def test_a_possessive_is_left_to_the_model():
    assert found(["Tom", "router"], "Tom's routers' cables") == ["Tom", "routers"]


def test_the_longest_term_wins_even_if_it_starts_later():
    terms = ["new york", "york times square", "new"]
    assert found(terms, "new york times square") == ["new", "york times square"]


def test_the_closest_entry_wins():
    glossary = Glossary({"who": "谁", "WHO": "世卫", "glass": "玻璃", "glasses": "眼镜"})
    spans = glossary.find("Who at WHO has glasses?")
    assert [span.targets for span in spans] == [("谁",), ("世卫",), ("眼镜",)]


def test_other_languages_inflect():
    assert found(["rot Tür", "Hund"], "die roten Türen der Hunde", "de") == ["roten Türen", "Hunde"]
    assert found(["bil"], "to biler", "no") == found(["bil"], "to biler", "nb") == ["biler"]


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["纽约", "《纽约时报》"], "她在纽约读《纽约时报》。", ["纽约", "《纽约时报》"]),
        (["和服", "艺术"], "艺术家的产品和服务", []),
        (["和服"], "她 穿 和服 了", ["和服"]),
        (["饕餮"], "这是饕餮吗", ["饕餮"]),
        (["線粒體"], "线粒体很小", ["线粒体"]),
        (["線粒體"], "線粒體 很小", ["線粒體"]),
        (["1918 年流感"], "关于1918年流感的书", ["1918年流感"]),
        (["C++", "AI"], "我学C++和AIDS", ["C++"]),
        (["艾滋病（AIDS）"], "艾滋病(AIDS)和艾滋病", ["艾滋病(AIDS)", "艾滋病"]),
    ],
)
def test_chinese(terms, text, expected):
    assert found(terms, text, "zh") == expected


def test_all_targets_are_kept_as_spelt_and_in_order():
    glossary = Glossary([("bank", "銀行"), ("bank", ["ＡＢ : 岸", "銀行"]), ("bank (river)", "堤")])
    assert glossary.find("a bank") == [(2, 6, ("銀行", "ＡＢ : 岸"), "term")]


@pytest.mark.parametrize("entry", [("", "甲"), ("a", " "), ("a", []), ("a", None), ("a", "甲\n乙")])
def test_a_bad_entry_is_refused(entry):
    with pytest.raises(UserError, match="needs a term and a translation"):
        Glossary([entry])


@pytest.mark.parametrize(
    ("source", "output", "counts"),
    [
        ("A router and ｒｏｕｔｅｒｓ", "一个路由器", (1, 2)),
        ("New York Times, New York", "纽约时报", (1, 2)),
        ("A device and a router", "路由器和设备", (2, 2)),
        ("Nothing here", "路由器", (0, 0)),
    ],
)
def test_each_occurrence_needs_its_own_target(source, output, counts):
    terms = {"router": "路由器", "device": ["路由器", "设备"], "New York": "纽约"}
    assert Glossary(terms | {"New York Times": "纽约时报"}).count_terms(source, output) == counts


def test_english_targets_are_counted_as_words():
    glossary = Glossary({"艺术": "art"}, "zh", "en")
    assert [glossary.count_terms("藝術", text)[0] for text in ("The Arts", "a start")] == [1, 0]


texts = st.text("ab AB-.'+#İß1纽约（）\u0301\u200b\xa0", max_size=20) | st.text(max_size=20)
terms = texts.filter(lambda text: text.strip() and text.isprintable())


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(terms, max_size=5), texts, st.sampled_from(["en", "zh", "de"]))
def test_spans_are_ordered_and_inside_the_text(terms, filler, language):
    text = filler.join(["", *terms, ""])
    glossary = Glossary(dict.fromkeys(terms, "x"), language)
    end = 0
    for span in glossary.find(text):
        assert end <= span.start < span.end <= len(text)
        end = span.end
    assert glossary.count_terms(text, "").in_output == 0
