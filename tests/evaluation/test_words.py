from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.evaluation.words import best_counts, count_words, repeats, split_at_differences, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't go, Jörg!", ["don't", "go", "jörg"]),
        ("用iPhone15拍的。", ["用", "iphone15", "拍", "的"]),
        ("हिन्दी में", ["हिन्दी", "में"]),
        ("나는 간다", ["나는", "간다"]),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from("aB'’ 1,。茶の𠀀ก\u0301\n\u3000\ud800")).map("".join))
def test_the_quick_count_finds_the_same_words(text):
    assert count_words(text) == Counter(words_of(text))


def test_a_loop_repeats_and_ordinary_doubling_does_not():
    for text in (
        "the the the end",
        "I think, I think so.",
        "他是我的朋友我的朋友。",
        "人数" + "—" * 9,
        "ba" + "na" * 9,
    ):
        assert repeats(text)
    for text in "He had had enough...", "谢谢妈妈。", "a cat and a cat", "It is 10000000000.":
        assert not repeats(text)


def test_differences_are_what_no_reference_has_so_often():
    others = best_counts(["the cat sat.", "the dog sat."])
    assert split_at_differences("sat the dog, the cow.", others) == [
        "sat the dog",
        ", the cow",
        ".",
    ]
    assert split_at_differences("车站在哪儿？", best_counts(["车站在哪里?"])) == [
        "车站在哪",
        "儿？",
        "",
    ]


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.text(), st.text())
def test_marking_loses_no_text_and_finds_nothing_in_a_copy(text, other):
    assert "".join(split_at_differences(text, best_counts([other]))) == text
    assert split_at_differences(text, best_counts([other, text])) == [text]
