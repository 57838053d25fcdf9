import random
from functools import cache

import pytest

from nmt.corpus.lexicon import learn_lexicon
from nmt.corpus.links import find_links
from nmt.corpus.marking import AMOUNT, COUNT, SPELLED_COUNT, TERM, VERBATIM, mark_pair
from nmt.text.document import encode_line
from nmt.text.segments import encode_segment
from nmt.text.spans import Span
from nmt.tokens import EOS, MARK, SLOTS
from tests.documents import pipeline, word_pairs

DIRECTIONS = pytest.mark.parametrize("languages", [("en", "zh"), ("zh", "en")], ids="-".join)


@cache
def lexicon(src, tgt):
    return learn_lexicon(word_pairs(src, tgt), src, tgt)


def encoded(source, target, src, tgt, terms=None):
    pipe = pipeline(src, tgt)
    words = pipe.source.words(pipe.source.prefix + source)
    translation = pipe.target.words(pipe.target.prefix + target)
    links = find_links(pipe, terms or {}, words, translation)
    return pipe.source.encode_words(words), pipe.target.encode_words(translation), links


def linked(source, target, src="en", tgt="zh", terms=None):
    pipe = pipeline(src, tgt)
    source, target, links = encoded(source, target, src, tgt, terms)
    return [
        (pipe.source.decode(source[a:b]).strip(), pipe.target.decode(target[c:d]).strip(), kind)
        for a, b, c, d, kind in sorted(links)
    ]


class Unskipping(random.Random):
    """Training sometimes skips slots, and translation never does."""

    def random(self):
        return 0.99


PAIRS = [
    ("Open https://a.cn/b, please.", "请打开https://a.cn/b。", "https://a.cn/b", None, VERBATIM),
    ("Ask (@bo) now.", "现在问 @bo 吧。", "@bo", None, VERBATIM),
    ("It has 200 million users.", "它有2亿用户。", "200 million", "2亿", COUNT),
    ("It is 35,000 now.", "现在是3.5万。", "35,000", "3.5万", COUNT),
    ("It rose 50 percent.", "它涨了50%。", "50 percent", "50%", AMOUNT),
    ("COVID-19 is over.", "COVID-19结束了。", "COVID-19", None, VERBATIM),
    ("Come on May 3, 2021.", "在2021年5月3日来。", "May 3, 2021", "2021年5月3日", AMOUNT),
    ("He is a 45-year-old.", "他45岁。", "45", None, COUNT),
    ("It ended in 1945.", "它在 1945 年结束。", "1945", None, COUNT),
]


@pytest.mark.parametrize(("english", "chinese", "in_english", "in_chinese", "kind"), PAIRS)
def test_what_both_sides_share_is_linked(english, chinese, in_english, in_chinese, kind):
    in_chinese = in_chinese or in_english
    assert linked(english, chinese) == [(in_english, in_chinese, kind)]
    assert linked(chinese, english, "zh", "en") == [(in_chinese, in_english, kind)]


@pytest.mark.parametrize(
    ("english", "chinese", "expected"),
    [
        ("It costs $20.", "要20美元。", [("$20", "20美元", AMOUNT)]),
        ("Come at 8:30.", "8点半来。", [("8:30", "8点半", AMOUNT)]),
        ("I have seven.", "我有7个。", [("seven", "7", SPELLED_COUNT)]),
        ("Add 5 to 10.", "把10加上5。", [("5", "5", COUNT), ("10", "10", COUNT)]),
        ("It has 200 million users.", "它有200万用户。", []),
        ("He got 90%.", "他得了90分。", []),
        ("It is 5 by 5.", "边长是5。", []),
        ("No one came.", "一个人也没来。", []),
    ],
)
def test_a_number_is_linked_only_to_all_that_would_fill_its_slot(english, chinese, expected):
    assert linked(english, chinese) == expected


@DIRECTIONS
@pytest.mark.parametrize("pair", [pair[:2] for pair in PAIRS])
def test_a_copied_span_has_the_same_ids_in_training_and_translation(languages, pair):
    source, target = pair if languages[0] == "en" else pair[::-1]
    marked, _ = mark_pair(*encoded(source, target, *languages), Unskipping(), 0)
    [segment] = encode_line(pipeline(*languages), source, split=False)
    assert MARK in marked
    assert [*marked, EOS] == segment.ids


@DIRECTIONS
def test_a_term_has_the_same_ids_in_training_and_translation(languages):
    pipe, checked = pipeline(*languages), 0
    for words, translation in word_pairs(*languages)[::4]:
        ids, text = pipe.source.encode_words(words), "".join(words).strip()
        if [*ids, EOS] != encode_segment(pipe, text, ()).ids:
            continue
        for start, end, *_ in find_links(pipe, lexicon(*languages), words, translation):
            stop = len(pipe.source.decode(ids[:end]))
            span = Span(
                stop - len(pipe.source.decode(ids[start:end]).strip()), stop, ("a", "b"), "term"
            )
            marked = [*ids[:start], MARK, *ids[start:end], SLOTS[0], *ids[end:], EOS]
            assert encode_segment(pipe, text, [span]).ids == marked
            checked += 1
    assert checked > 300


@DIRECTIONS
def test_links_never_overlap(languages):
    for words, translation in word_pairs(*languages):
        links = find_links(pipeline(*languages), lexicon(*languages), words, translation)
        for side in (0, 2):
            covered = [at for link in links for at in range(link[side], link[side + 1])]
            assert len(covered) == len(set(covered))


def test_terms_are_content_words_with_their_translations():
    found = linked("The doctor is in the library.", "医生在图书馆。", terms=lexicon("en", "zh"))
    assert found == [("doctor", "医生", TERM), ("library", "图书馆", TERM)]
    assert not {" the", " is", " she", " because"} & lexicon("en", "zh").keys()


def test_a_lexicon_recovers_a_known_dictionary_and_its_phrases():
    rng = random.Random(0)
    names = ["".join(rng.choices("bdfgklmnprst", k=6)) for _ in range(300)]
    dictionary = {(f" {name}",): [f" {name}o"] for name in names}
    dictionary[" eisbaer",] = [" polar", " bear"]
    pairs = []
    for _ in range(1500):
        chosen = rng.sample(sorted(dictionary), 4)
        target = [word for words in reversed(chosen) for word in dictionary[words]]
        pairs.append(([" der", *(words[0] for words in chosen)], [" the", *target]))
    learnt = learn_lexicon(pairs, "de", "en")
    found = {tuple(term.source): term.targets for terms in learnt.values() for term in terms}
    assert found == {words: [target] for words, target in dictionary.items()}


@pytest.mark.parametrize("pairs", [[], [([], [])], [([" a"], ["一"])]])
def test_a_corpus_too_small_to_align_has_no_terms(pairs):
    assert learn_lexicon(pairs, "en", "zh") == {}


def test_a_measure_word_stays_when_it_shares_a_piece_with_its_number():
    target = pipeline().target
    assert len(target.encode("两个")) == 1
    pair = encoded("I have 2 sons.", "我有两个儿子。", "en", "zh")
    _, marked = mark_pair(*pair, Unskipping(), 0)
    assert target.decode(marked[marked.index(SLOTS[-1]) :]) == "个儿子。"
