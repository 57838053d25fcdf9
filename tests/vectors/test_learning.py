import random

import numpy as np
import pytest

from nmt.config.data import DataSettings
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.vectors import cooccurrence
from nmt.vectors.learning import Recipe, learn_vectors
from nmt.vectors.text import Text, gather_text

TOPICS = ["cat", "dog", "horse", "sheep"], ["red", "blue", "green", "white"]


def topical_text():
    rng = random.Random(0)
    # gensim skips most occurrences of a frequent word, so there are many.
    return Text(rng.choices(topic, k=12) for topic in TOPICS * 300)


@pytest.mark.parametrize("method", ["skipgram", "cbow", "fasttext", "svd"])
def test_words_that_share_contexts_come_together_and_a_seed_repeats(method):
    text, recipe = topical_text(), Recipe(method, 4, 3, 1, 10, 1)
    vectors = learn_vectors(text, "en", recipe)
    for first, *others in TOPICS:
        assert {word for word, _ in vectors.nearest([first], 3)[0]} == set(others)
    assert np.array_equal(learn_vectors(text, "en", recipe).matrix, vectors.matrix)


@pytest.mark.parametrize("at_once", [2, 99])
def test_counts_stop_at_a_sentence_and_fall_with_distance(monkeypatch, at_once):
    monkeypatch.setattr(cooccurrence, "_WORDS_AT_ONCE", at_once)
    text = Text([["a", "b", "c"], ["A", "rare", "b"], ["c"]])
    counts = cooccurrence.cooccurrences(text, text.vocabulary(2), window=2)
    assert counts.toarray().tolist() == [[0, 1.5, 0.5], [1.5, 0, 1], [0.5, 1, 0]]
    scores = cooccurrence.positive_pmi(counts).toarray()
    context_share = 2.5**0.75 / (2**0.75 + 2.5**0.75 + 1.5**0.75)
    assert scores[0].tolist() == pytest.approx([0, np.log(1.5 / 2 / context_share), 0])


@pytest.mark.parametrize(
    ("sentences", "message"),
    [([], "Fewer than 3"), ([["a", "b"]], "Fewer than 3"), (["a", "b", "c"], "No line has two")],
)
def test_too_little_text_is_refused(sentences, message):
    with pytest.raises(UserError, match=message):
        learn_vectors(Text(sentences), "en", Recipe("cbow", 4, 2, 1, 1, 1))


def test_a_long_line_loses_no_word():
    assert list(map(len, Text([["a"] * 10_001]))) == [10_000, 1]


def test_untranslated_text_is_cleaned_and_segmented(tmp_path):
    (tmp_path / "a.txt").write_bytes("<b>我們喜歡音樂</b>。\r\n\r\n".encode("gbk"))
    text = gather_text(DataSettings(), "zh", None, [tmp_path / "a.txt"])
    assert list(text) == [["我们", "喜欢", "音乐", "。"]]
    with pytest.raises(UserError, match="Check --lang"):
        gather_text(DataSettings(encoding="gbk"), "en", None, [tmp_path / "a.txt"])


def test_dev_and_test_sentences_are_not_learnt_from(small_data, tmp_path):
    data = PreparedData.load(small_data)
    lines = [*data.dev.sources, *data.test.sources, "Zebras don't yodel."]
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    sentences = list(gather_text(data.settings, "en", small_data, [tmp_path / "a.txt"]))
    assert sentences[len(data.train) :] == [["zebras", "do", "n't", "yodel", "."]]


def test_dev_is_left_out_of_text_that_stands_alone(tmp_path):
    (tmp_path / "dev.tsv").write_text("I like tea.\t我喜欢茶。\n", "utf-8")
    (tmp_path / "a.txt").write_text("Cats purr. I like tea.\nI like tea!\n", "utf-8")
    text = gather_text(
        DataSettings(dev=str(tmp_path / "dev.tsv")), "en", None, [tmp_path / "a.txt"]
    )
    assert list(text) == [["cats", "purr", "."]]
