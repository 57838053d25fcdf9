import os
import pickle
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.augment.bpe_dropout import BpeDropout
from nmt.augment.eda import Eda
from nmt.augment.noise import make_noise
from nmt.augment.sample import Sample
from nmt.augment.tfidf import TfIdfReplacement
from nmt.augment.words import Words
from nmt.config.augment import AugmentSettings
from nmt.config.data import DataSettings
from nmt.corpus.marking import mark_pair
from nmt.corpus.prepare import prepare
from nmt.errors import UserError
from nmt.tokens import BOS, EOS, MARK, SPECIAL_COUNT, UNK

WORD_METHODS = {"eda": 0.5, "tfidf": 0.3, "word_dropout": 0.2}
EVERYTHING = AugmentSettings(**WORD_METHODS, bpe_dropout=0.2)


def marked_pairs(data, count=200):
    pairs, rng = data.train, Random(0)
    columns = pairs.source, pairs.target, pairs.links
    rows = range(min(count, len(pairs)))
    return [mark_pair(*(column[row].tolist() for column in columns), rng, 1) for row in rows]


def protected(ids):
    """The spans with their words, and the other special tokens but word dropout's."""
    kept, is_inside = [], False
    for id_ in ids:
        if id_ != UNK and id_ < SPECIAL_COUNT:
            is_inside = id_ == MARK
            kept.append(id_)
        elif is_inside:
            kept.append(id_)
    return kept


def outcomes(side, method, text, count=200):
    ids, rng = side.encode(text), Random(0)
    return [side.decode(method(ids, rng)) for _ in range(count)]


@pytest.fixture(scope="module", params=["english", "chinese"])
def noisy(request):
    data = request.getfixturevalue(request.param)
    return data, make_noise(EVERYTHING, data.pipeline, data.train)


def test_no_noise_by_default(english):
    assert make_noise(AugmentSettings(), english.pipeline, english.train) is None


def test_spans_and_the_text_of_targets_survive(noisy):
    data, noise = noisy
    pairs, rng, changed = marked_pairs(data), Random(1), Counter()
    assert any(MARK in source for source, _ in pairs)
    for source, target in pairs:
        given_pair = [BOS, *source], target.copy()
        new_source, new_target = noise(*given_pair, rng)
        assert given_pair == ([BOS, *source], target)
        assert protected(new_source) == protected([BOS, *source])
        assert (new_source[0], new_source[-1]) == (BOS, EOS)
        assert protected(new_target) == protected(target)
        assert data.pipeline.target.decode(new_target) == data.pipeline.target.decode(target)
        changed.update(source=new_source[1:] != source, target=new_target != target)
    assert min(changed.values()) > len(pairs) / 4


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("ab Z'-7,😀é猫鼗。", max_size=30), st.integers(0, 99))
def test_any_text_keeps_its_digits_and_marks_and_whole_characters(noisy, text, seed):
    data, noise = noisy
    side = data.pipeline.source
    ids = noise.source(side.encode(text), Random(seed))
    assert re.findall("[7,😀。]", side.decode(ids)) == re.findall("[7,😀。]", text)
    whole = [id_ for id_ in ids if id_ != UNK]
    assert len(side.subwords.decode(whole).encode()) == sum(
        1 if id_ in side.subwords.byte_ids else len(side.subwords.decode([id_]).encode())
        for id_ in whole
    )


def test_another_process_makes_the_same_noise(small_data, english):
    pairs = marked_pairs(english, 50)
    script = (
        "import pickle, random, sys\n"
        "from nmt.augment.noise import make_noise\n"
        "from nmt.corpus.prepared import PreparedData\n"
        "settings, folder, pairs = pickle.load(sys.stdin.buffer)\n"
        "data = PreparedData.load(folder)\n"
        "noise = make_noise(settings, data.pipeline, data.train)\n"
        "print([noise(*pair, random.Random(seed)) for seed, pair in enumerate(pairs)])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps((EVERYTHING, small_data, pairs)),
        env={**os.environ, "PYTHONHASHSEED": "7"},
    )
    noise = pickle.loads(pickle.dumps(make_noise(EVERYTHING, english.pipeline, english.train)))
    here = [noise(*pair, Random(seed)) for seed, pair in enumerate(pairs)]
    assert printed.decode().strip() == str(here)


def test_words_are_found_among_ids(english, chinese):
    side = english.pipeline.source
    ids = side.encode("Tom's well-read naïve dog didn't eat 3 H2O pills, 😀!")
    expected = ["tom's", "well-read", "naïve", "dog", "didn't", "eat", "pills"]
    assert Words(side, []).texts(ids) == expected
    side = chinese.pipeline.source
    ids = side.encode("鼹鼠喜欢图书馆的3台iPad。")
    assert Words(side, [ids]).texts(ids) == ["鼹鼠", "喜欢", "图书馆", "的", "台"]


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("replace", {"Huge dogs run.", "Big dogs move fast."}),
        ("swap", {"dogs Big run.", "run dogs Big.", "Big run dogs."}),
        ("delete", {"dogs run.", "Big run.", "Big dogs."}),
        (
            "insert",
            {"Big Huge dogs run.", "Big dogs Huge run.", "Big dogs run Huge."}
            | {"Big move fast dogs run.", "Big dogs move fast run.", "Big dogs run move fast."},
        ),
    ],
)
def test_each_edit_of_eda(english, operation, expected):
    side = english.pipeline.source
    synonyms = {"big": [["big", "huge"]], "run": [["move fast"]]}
    eda = Eda(Words(side, []), 1 / 3, [operation], synonyms)
    assert set(outcomes(side, eda, "Big dogs run.")) == expected


def test_deletion_follows_alpha_and_leaves_a_word(english):
    side = english.pipeline.source
    mild, harsh = (Eda(Words(side, []), alpha, ["delete"], {}) for alpha in (0.1, 1))
    left = " ".join(outcomes(side, mild, "we all like tea", 1000)).split()
    assert len(left) == pytest.approx(3600, abs=50)
    assert set(outcomes(side, harsh, "we like tea")) == {"we", "like", "tea"}


def test_tfidf_keeps_the_informative_words(english):
    side = english.pipeline.source
    sentences = [
        ["the", "a", "cat", "cat", "cat"],
        ["the", "a", "cow"],
        ["the", "hen"],
        ["the", "fox"],
    ]
    method = TfIdfReplacement(Words(side, []), 0.2, sentences)
    results = [text.split() for text in outcomes(side, method, "the a fox", 1000)]
    kept = [sum(words[at] == word for words in results) for at, word in enumerate(("the", "a"))]
    assert {words[2] for words in results} == {"fox"}
    # `the` is drawn for 40% of them and `a` for 20%, and either may be drawn again.
    assert 600 < kept[0] < 760 < kept[1] < 900
    assert {words[0] for words in results} == {"the", "a", "cow", "hen", "fox"}


def test_word_dropout_hides_whole_words_at_its_rate(english):
    noise = make_noise(AugmentSettings(word_dropout=0.25), english.pipeline, english.train)
    ids, rng = english.pipeline.source.encode("zyzzyva."), Random(0)
    results = Counter(tuple(noise.source(ids, rng)) for _ in range(1000))
    assert results.keys() == {tuple(ids), (UNK, ids[-1])}
    assert results[tuple(ids)] == pytest.approx(750, abs=40)


def test_bpe_dropout_fails_each_merge_at_its_rate(english):
    side, rng = english.pipeline.source, Random(0)
    ids = side.encode("the")
    assert side.pieces(ids) == ["▁the"]
    method = BpeDropout(side.subwords, 0.3)
    results = Counter(" ".join(side.pieces(method(ids, rng))) for _ in range(5000))
    assert results["▁the"] / 5000 == pytest.approx(0.7**3, abs=0.02)
    assert results["▁t he"] / 5000 == pytest.approx(0.7**2 * 0.3, abs=0.02)
    assert results["▁ t h e"] / 5000 == pytest.approx(0.3**2, abs=0.02)
    assert side.pieces(BpeDropout(side.subwords, 1)(ids, rng)) == list("▁the")


def test_unsegmented_chinese_still_has_words(small_corpus, tmp_path):
    corpus = tmp_path / "pairs.tsv"
    corpus.write_bytes(b"".join(small_corpus.read_bytes().splitlines(keepends=True)[:20]))
    kinds = {"segmenter": "none", "source_units": "characters"}
    data = prepare(
        DataSettings(src="zh", tgt="en", train=(str(corpus),), **kinds), tmp_path / "d", 1
    )
    side = data.pipeline.source
    ids = side.encode("我喜欢图书馆。")
    assert Words(side, [ids]).texts(ids) == ["我", "喜欢", "图书馆"]


def test_a_large_corpus_is_sampled(english, monkeypatch):
    monkeypatch.setattr("nmt.augment.sample._MAX_SOURCE_TOKENS", 500)
    sentences = Sample(english.pipeline, english.train).sentences
    assert 100 < sum(map(len, sentences)) < 600


@pytest.mark.parametrize("units", ["unigram", "words", "characters", "hybrid"])
@pytest.mark.parametrize(("src", "tgt"), [("en", "zh"), ("zh", "en")])
def test_other_units(small_corpus, tmp_path, units, src, tgt):
    corpus = tmp_path / "pairs.tsv"
    corpus.write_bytes(b"".join(small_corpus.read_bytes().splitlines(keepends=True)[:120]))
    kinds = {"source_units": units, "target_units": units}
    data = prepare(DataSettings(src=src, tgt=tgt, train=(str(corpus),), **kinds), tmp_path / "d", 1)
    noise = make_noise(AugmentSettings(**WORD_METHODS), data.pipeline, data.train)
    pairs, rng = marked_pairs(data), Random(0)
    results = [noise(*pair, rng) for pair in pairs]
    assert sum(new != old for new, old in zip(results, pairs, strict=True)) > len(pairs) / 2
    assert [(protected(s), t) for s, t in results] == [(protected(s), t) for s, t in pairs]
    with pytest.raises(UserError, match="bpe_dropout needs BPE"):
        make_noise(AugmentSettings(bpe_dropout=0.1), data.pipeline, data.train)
