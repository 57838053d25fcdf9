import pickle
import re
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.text.units import UNITS, Bpe, Characters, Hybrid, Unigram, Words
from nmt.tokens import BOS, EOS, MARK, PAD, SLOTS, SPECIAL_COUNT, UNK
from tests.runs import SAMPLE

WORDS = Counter({" the": 9, " there": 4, "你好": 5, "，": 3, "！": 3, "\u3000": 3, "<mark>": 9})
WORDS += {" three": 1, "▁": 4}
LOSSLESS = [Bpe, Unigram, Characters, Hybrid]
AWKWARD = ["，", "！", "？（）", "ﬁ²", "\u3000", "▁", "a▁▁b", "▅", "  x ", "𠀀", "</s>", "<mark>"]

every_kind = pytest.mark.parametrize("kind", UNITS.values())


@cache
def learnt(kind):
    return pickle.loads(pickle.dumps(kind.learn(WORDS, 4000, min_count=2)))


def pieces(kind, word):
    return [learnt(kind).pieces[id_] for id_ in learnt(kind).encode(word)]


@every_kind
def test_special_tokens_have_their_ids(kind):
    special = [learnt(kind).pieces[id_] for id_ in (PAD, UNK, BOS, EOS, MARK, SLOTS[0])]
    assert special == ["<pad>", "<unk>", "<s>", "</s>", "<mark>", "<slot0>"]


@pytest.mark.parametrize("kind", [Bpe, Unigram])
def test_pieces_are_those_of_sentencepiece(kind):
    processor = learnt(kind)._processor
    assert learnt(kind).pieces == [processor.id_to_piece(id_) for id_ in range(len(processor))]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from([*WORDS, *AWKWARD]) | st.characters(codec="utf-8", min_codepoint=0x3000)
    ).map("".join)
)
def test_any_word_comes_back_and_holds_no_special_token(word):
    for units in map(learnt, LOSSLESS):
        for text in word, *AWKWARD:
            assert units.decode(units.encode(text)) == text
            assert all(id_ >= SPECIAL_COUNT for id_ in units.encode(text))


def test_what_a_token_stands_for():
    assert pieces(Characters, " there") == list("▁there")
    assert pieces(Hybrid, " there") == pieces(Words, " there") == ["▁there"]
    assert pieces(Hybrid, " three") == list("▁three")
    assert pieces(Hybrid, "好é") == ["好", "<0xC3>", "<0xA9>"]
    assert [pieces(Words, word) for word in (" three", "猫", "")] == [["▁⁇"], ["⁇"], []]
    assert {*learnt(Words).encode(" three"), *learnt(Words).encode("猫")} == Words.unknown_ids


@pytest.mark.parametrize("kind", [Words, Characters, Hybrid])
def test_the_cut_off_decides_which_words_are_known(kind):
    assert [learnt(kind).knows(word) for word in (" there", " three")] == [True, False]
    assert kind.learn(WORDS, 4000, min_count=1).knows(" three")
    assert not kind.learn(WORDS, 4000, min_count=5).knows(" there")


def test_unigram_pieces_spell_a_text_as_briefly_as_those_of_bpe():
    rows = (SAMPLE / "train.tsv").read_text("utf-8").splitlines()[::4]
    words = [" " + word for row in rows for word in re.findall("[a-z]{2,}", row)]
    unigram, bpe = (kind.learn(Counter(words), 1000) for kind in (Unigram, Bpe))
    assert sum(map(len, map(unigram.encode, words))) < 1.02 * sum(map(len, map(bpe.encode, words)))


def test_made_up_bytes_give_no_line_break_or_half_character():
    ids = [Bpe.byte_ids[byte] for byte in b"a\nb\r" + "好".encode()[:2]]
    assert learnt(Bpe).decode([BOS, *ids, EOS]) == "a b "


def test_a_vocabulary_too_large_for_the_corpus_shrinks():
    assert len(learnt(Bpe).pieces) < 400
    assert len(learnt(Bpe).encode(" there")) == 1


@every_kind
def test_a_vocabulary_too_small_for_the_characters_keeps_the_commonest(kind):
    counts = {chr(0x4E00 + number): number + 1 for number in range(500)}
    small = kind.learn(counts, 300)
    assert len(small.pieces) <= 300
    assert [small.knows(chr(0x4E00 + number)) for number in (0, 499)] == [False, True]


@pytest.mark.parametrize("kind", LOSSLESS)
def test_no_words_at_all_leave_the_bytes(kind):
    assert len(kind.learn({}, 300).encode("abc")) == 3


@every_kind
def test_learning_does_not_depend_on_the_order_of_words(kind):
    assert kind.learn(dict(reversed(WORDS.items())), 4000, 2).model == learnt(kind).model
