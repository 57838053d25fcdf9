import re

import pytest

from benchmarks.interfaces.sentences import LENGTHS, Sentences
from benchmarks.process import ROOT
from benchmarks.texts import load_lines

PAIRS = [line.split("\t") for line in load_lines(ROOT / "data" / "sample" / "dev.tsv")]


def sentences_in(language):
    return Sentences([pair[language == "zh"] for pair in PAIRS], language)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("length", LENGTHS)
def test_no_sentence_repeats_after_the_real_ones_run_out(language, length):
    sentences = sentences_in(language)
    taken = sentences.take(1000, length) + sentences.take(1000, length)
    assert len({re.sub(r"\W", "", text.lower()) for text in taken}) == 2000


@pytest.mark.parametrize("length", LENGTHS)
def test_sentences_have_the_length_asked_for(length):
    least, most = LENGTHS[length]
    assert all(least <= len(text.split()) <= most for text in sentences_in("en").take(999, length))


def test_a_sentence_that_two_lines_share_comes_once():
    lines = ["Thank you all. The hall is shut.", "THANK YOU ALL! A bus waits outside."]
    taken = Sentences(lines, "en").take(3)
    assert sorted(text.lower()[:5] for text in taken) == ["a bus", "thank", "the h"]


@pytest.mark.parametrize(("language", "end"), [("en", "."), ("zh", "。")])
def test_a_long_line_has_its_size_and_sentence_ends_only_if_asked(language, end):
    paragraph, unbroken = (sentences_in(language).line(3000, ends) for ends in (True, False))
    assert len(paragraph) == len(unbroken) == 3000
    assert paragraph.count(end) > 50 > 10 * unbroken.count(end)


def test_terms_are_distinct():
    assert len(set(sentences_in("en").terms(2000))) == 2000


def test_a_corpus_with_too_few_words_is_refused():
    with pytest.raises(SystemExit, match="too few words"):
        Sentences(["go go go"], "en").take(100)
