import math

import numpy as np
import pytest

from nmt.corpus.prepared import Ragged
from nmt.inspection.corpus import coverage, length_histogram
from nmt.inspection.parts_of_speech import tag_words
from nmt.inspection.weights import TfIdf
from nmt.text.pipeline import Pipeline
from nmt.text.words import import_spacy


def test_tf_idf():
    weights = TfIdf([["the", "cat"], ["The", "dog", "the"], ["a"]])
    the, bird = weights.weigh(["The", "bird", "the", "."])
    assert (the[:3], bird[:3]) == (("the", 2, 2), ("bird", 1, 0))
    assert (the.idf, bird.idf) == pytest.approx((math.log(4 / 3) + 1, math.log(4) + 1))
    assert the.tf_idf / bird.tf_idf == pytest.approx(2 * the.idf / bird.idf)
    assert math.hypot(the.tf_idf, bird.tf_idf) == pytest.approx(1)


def test_coverage(small_data):
    source = Pipeline.load(small_data).source
    assert coverage(source, ["the the zebrafishes ж"]) == (4, 0.5, 0.25, 0.25, 0)


def test_the_histogram_counts_every_sentence():
    sides = (Ragged(np.empty(0), np.cumsum([0, *n])) for n in ([1, 2, 3, 23], [4, 4, 4, 4]))
    bins = {(span[0], span[-1]): n for span, n in length_histogram(*sides) if any(n)}
    assert bins == {(1, 2): [2, 0], (3, 4): [1, 4], (23, 23): [1, 0]}


def test_an_installed_spacy_model_tags_the_words(monkeypatch, tmp_path):
    spacy = import_spacy()
    model = spacy.blank("en")
    model.add_pipe("attribute_ruler").add([[{"ORTH": "cats"}]], {"POS": "NOUN"})
    model.to_disk(tmp_path / "en_tiny")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy.util, "get_installed_models", lambda: ["en_tiny"])
    assert tag_words(["two", "cats"], "en") == ["", "NOUN"]
    assert tag_words(["Katzen"], "de") is None
