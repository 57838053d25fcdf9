from collections import Counter

import pytest

from nmt.text.units import Bpe
from nmt.tokens import BOS, EOS, MARK, PAD, SLOTS, SPECIAL_COUNT, UNK

WORDS = Counter({" the": 9, " there": 4, "你好": 5, "，": 3, "！": 3, "\u3000": 3, "<mark>": 9})


@pytest.fixture(scope="module")
def subwords():
    return Bpe.learn(WORDS, 4000)


def test_special_tokens_have_their_ids(subwords):
    pieces = [subwords.pieces[id_] for id_ in (PAD, UNK, BOS, EOS, MARK, SLOTS[0])]
    assert pieces == ["<pad>", "<unk>", "<s>", "</s>", "<mark>", "<slot0>"]


@pytest.mark.parametrize(
    "word", ["，", "！", "？（）", "ﬁ²", "\u3000", "▁", "a▁▁b", "▅", "  x ", "𠀀", "</s>", "<mark>"]
)
def test_any_word_comes_back_and_holds_no_special_token(subwords, word):
    ids = Bpe(subwords.model).encode(word)
    assert subwords.decode(ids) == word
    assert min(ids) >= SPECIAL_COUNT


def test_made_up_bytes_give_no_line_break_or_half_character(subwords):
    ids = [subwords.byte_ids[byte] for byte in b"a\nb\r" + "好".encode()[:2]]
    assert subwords.decode([BOS, *ids, EOS]) == "a b "


def test_a_vocabulary_too_large_for_the_corpus_shrinks(subwords):
    assert len(subwords.pieces) < 400
    assert len(subwords.encode(" there")) == 1


def test_a_vocabulary_too_small_for_the_characters_keeps_the_commonest():
    counts = {chr(0x4E00 + number): number + 1 for number in range(500)}
    small = Bpe.learn(counts, 300)
    assert len(small.pieces) <= 300
    assert [len(small.encode(chr(0x4E00 + number))) for number in (0, 499)] == [3, 1]


def test_no_words_at_all_leave_the_bytes():
    assert len(Bpe.learn({}, 300).encode("abc")) == 3


def test_learning_does_not_depend_on_the_order_of_words(subwords):
    assert Bpe.learn(dict(reversed(WORDS.items())), 4000).model == subwords.model
