import pytest

from nmt.text.sentences import divide, sentence_starts
from nmt.text.spans import Span


@pytest.mark.parametrize(
    "marked",
    [
        "I like tea. |My sister likes coffee. |Do you want some water?",
        "See Fig. 3 and Fig. A and Eq. (2) on p. 14. |They agree.",
        "Mr. Wang met Dr. Li at St. Mary's. |Prof. Ng did not.",
        "J. K. Rowling wrote it. |So did I. |Nobody read it.",
        "It costs 3.50 in the U.S. |The U.S. Army pays less.",
        "Bring pens, paper, etc. and a bag. |Bring food, etc. |We leave at 9 a.m. Monday.",
        "Use a tool, e.g. Python. |It helps.",
        "She said no. |Nobody moved. |No. 5 won.",
        '"Why?" Tom asked. |"Because." |"Oh!" |He left.',
        "Wait... what was that? |Really?! |Yes.",
        "It works (mostly. I think) now. |(See above.) |Then stop.",
        "We were born in 1990. |2000 was a good year.",
        "i like tea. |she doesn't. |mr. wang does",
        "I LIKE TEA. |MR. WANG DOES NOT.",
        "The shop sells Yahoo! mugs.",
        "我喜欢茶。|她呢？|太好了！！|走吧",
        "“你来吗？”他问。|“来。”|她笑了。",
        "我看了《你好！世界》。|价格是3.5元……不贵。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    for start in reversed(sentence_starts(text)):
        text = f"{text[:start]}|{text[start:]}"
    assert text == marked


def test_a_german_ordinal_ends_no_sentence():
    assert sentence_starts("Am 3. Mai regnet es. Gut.", has_dotted_ordinals=True) == [21]


@pytest.mark.parametrize(
    ("marked", "limit"),
    [
        ("We walked along the river for an hour, |and then we sat down to eat our lunch.", 60),
        ("The old man, tired, went home; |his son stayed behind, alone, to lock the door.", 60),
        ("We walked along the wide river for an hour |because the last bus had already left.", 60),
        ("我们沿着河走了一个小时，|然后坐下来吃了午饭。", 15),
        ("aaaaa|aaaaa|aa", 5),
        ("Short enough, as it is.", 23),
    ],
)
def test_a_long_sentence_is_divided_at_the_best_boundary(marked, limit):
    text = marked.replace("|", "")
    for cut in reversed(list(divide(text, [], limit))):
        text = f"{text[:cut]}|{text[cut:]}"
    assert text == marked


def test_a_link_adds_no_length_and_a_term_is_not_cut():
    assert list(divide("see " + "x" * 50 + " now", [Span(4, 54, ("",), "verbatim")], 10)) == []
    assert list(divide("aa New York, NY bb", [Span(3, 15, ("",), "term")], 16)) == [16]
