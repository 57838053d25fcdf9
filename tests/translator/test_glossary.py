import random

import pytest

from nmt import Translator, UserError
from nmt.glossary import Glossary
from nmt.text.document import encode_line, with_terms
from tests.runs import SAMPLE


@pytest.fixture(scope="module")
def translator():
    return Translator.load(device="cpu")


def translate(translator, line, entries, **options):
    return translator.translate([line], glossary=Glossary(entries, "en", "zh"), **options)[0]


@pytest.mark.parametrize("target", ["鱻齉龘", "iPad Pro", "ＡＢ（臺灣）"])
def test_a_target_takes_the_place_of_the_models_word_exactly_as_spelt(translator, target):
    line = "I bought a dog yesterday."
    assert "狗" in translator.translate([line])[0].text
    result = translate(translator, line, {"dog": target})
    assert "狗" not in result.text
    assert result.text.count(target) == 1
    assert not result.forced


@pytest.mark.parametrize("options", [{"beam": 1}, {"nbest": 3}, {"split": False}])
def test_even_a_poor_model_writes_each_term_once_for_each_match(tiny_model, options):
    rng = random.Random(0)
    lines = [row.split("\t")[0] for row in (SAMPLE / "dev.tsv").read_text("utf-8").splitlines()]
    lines = [" ".join(rng.sample(lines, rng.randint(1, 4))) for _ in range(30)]
    words = sorted({word for line in lines for word in line.split() if word.isalpha()})
    targets = {word: f"⟦{chr(0x3400 + n)}⟧" for n, word in enumerate(rng.sample(words, 120))}
    glossary = Glossary(targets, "en", "zh")
    results = Translator.load(tiny_model).translate(lines, glossary=glossary, **options)
    for line, result in zip(lines, results, strict=True):
        matches = glossary.find(line)
        for candidate in result.nbest:
            assert candidate.text.count("⟦") == len(matches)
            assert all(any(map(candidate.text.count, term.targets)) for term in matches)


@pytest.mark.parametrize("order", [1, -1])
def test_the_model_chooses_among_a_terms_targets(translator, order):
    entries = [("bank", "银行"), ("bank", "河岸")][::order]
    assert "银行" in translate(translator, "He put his money in the bank.", entries).text


def test_a_wrong_hint_is_declined_and_a_good_one_taken(translator):
    line = "I bought a dog yesterday."
    assert "香蕉" in translate(translator, line, {"dog": "香蕉"}).text
    assert "香蕉" not in translate(translator, line, {"dog": "香蕉"}, glossary_mode="hints").text
    unknown = translate(
        translator, "I bought a theremin.", {"theremin": "特雷门琴"}, glossary_mode="hints"
    )
    assert "特雷门琴" in unknown.text


def test_a_glossary_for_other_languages_or_a_bare_path_is_refused(translator):
    with pytest.raises(UserError, match="from zh to en"):
        translator.translate(["Hello."], glossary=Glossary({"你好": "hello"}, "zh", "en"))
    with pytest.raises(TypeError, match=r"Glossary\.load"):
        translator.translate(["Hello."], glossary="terms.tsv")


def test_dropping_a_hint_leaves_the_name_under_it_protected(translator):
    glossary = Glossary({"COVID-19": "新冠肺炎"})
    [marked] = encode_line(translator.pipeline, "COVID-19 is dangerous.", glossary.find)
    [span] = with_terms(translator.pipeline, marked, []).spans
    assert span.targets == ("COVID-19",)


def test_a_hint_that_only_repeats_its_term_is_taken_for_a_name_alone(translator):
    entries = {word: word for word in ("Kubernetes", "storytelling", "music")}
    line = "Kubernetes likes storytelling and music."
    hinted = translate(translator, line, entries, glossary_mode="hints").text
    assert "Kubernetes" in hinted
    assert (
        hinted
        == translate(translator, line, {"Kubernetes": "Kubernetes"}, glossary_mode="hints").text
    )
    assert hinted != translate(translator, line, entries).text


@pytest.mark.parametrize(
    ("line", "expected"),
    [("New York router.", "纽约路由器。"), ("router, $20!", "路由器，20美元！"), ("3.5.", "3.5.")],
)
def test_a_line_of_spans_alone_is_written_as_chinese(tiny_model, line, expected):
    translator = Translator.load(tiny_model)
    assert translate(translator, line, {"New York": "纽约", "router": "路由器"}).text == expected
