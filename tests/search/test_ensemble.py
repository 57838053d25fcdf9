from itertools import product

import numpy as np
import pytest

from nmt.search.beam import SearchSettings, beam_search
from nmt.search.ensemble import EnsembleScorer
from nmt.search.forced import follow, follow_together
from nmt.search.plain import PlainScorer
from nmt.tokens import EOS, MARK, SLOTS, SPECIAL_COUNT
from nmt.translator.engine import Engine
from tests.networks import random_network, random_sentences

SHAPES = [{}, {"attention": "none"}, {"decoder_layers": 2, "embedding_size": 20}]


def members(vocab=150):
    return [random_network(vocab, seed, **shape) for seed, shape in enumerate(SHAPES)]


def log_of_mean(models, source, outputs):
    """The score of each output, from each model's own probabilities."""
    pairs = [source] * len(outputs), [[*tokens, EOS] for tokens in outputs]
    each = [[np.exp(log_probs) for log_probs, _ in follow(model, *pairs)] for model in models]
    return [np.log(np.mean(together, axis=0)).mean() for together in zip(*each, strict=True)]


@pytest.mark.parametrize("fast", [False, True])
def test_scores_are_those_of_the_mean_probability(fast):
    models, sources = members(), random_sentences(4)
    engine = Engine(models, "fp32", 1, fast)
    for source, found in zip(sources, engine.search(sources, SearchSettings(4, 3)), strict=True):
        expected = log_of_mean(models, source, [each.tokens for each in found])
        assert [each.score for each in found] == pytest.approx(expected, abs=1e-4)
        [(log_probs, _)] = engine.follow([source], [[*found[0].tokens, EOS]])
        assert log_probs.mean() == pytest.approx(expected[0], abs=1e-4)


def test_a_wide_beam_equals_exhaustive_search():
    vocab = SPECIAL_COUNT + 3
    models, [source] = members(vocab), random_sentences(1, vocab)
    words = range(SPECIAL_COUNT, vocab)
    outputs = [list(each) for length in (1, 2, 3) for each in product(words, repeat=length)]
    scorer = EnsembleScorer([PlainScorer(model) for model in models])
    [found] = beam_search(scorer, np.array([source]), SearchSettings(50, 3), np.array([3]))
    best = np.argsort(log_of_mean(models, source, outputs))[::-1][:3]
    assert [each.tokens for each in found] == [outputs[index] for index in best]


def test_a_slot_is_written_even_if_its_probability_underflows():
    models = members()
    for model in models:
        model.decoder.output_bias.data[SLOTS[0]] = -500
    engine = Engine(models, "fp32", 1, fast=False)
    [[best]] = engine.search([[MARK, 20, SLOTS[0], EOS]], SearchSettings())
    assert best.tokens.count(SLOTS[0]) == 1


def test_the_alignment_is_the_mean_of_the_members_that_attend():
    models, pairs = members(), (random_sentences(1), random_sentences(1, seed=1))
    [(_, first)], _, [(_, last)] = (follow(model, *pairs) for model in models)
    [(_, together)] = follow_together(models, *pairs)
    assert together == pytest.approx((first + last) / 2)
