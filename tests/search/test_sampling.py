from collections import Counter

import numpy as np
import pytest
import torch

from nmt.model.padding import pad
from nmt.search.beam import SearchSettings, beam_search
from nmt.search.forced import follow
from nmt.search.plain import PlainScorer
from nmt.tokens import BOS, EOS, MARK, SLOTS, SPECIAL_COUNT
from nmt.translator.engine import Engine
from tests.networks import random_network, random_sentences


def sample(model, sources, seed, threads=1, fast=False):
    settings = SearchSettings(beam=1, sample_seed=seed)
    return [best for [best] in Engine(model, "fp32", threads, fast).search(sources, settings)]


def test_tokens_are_drawn_from_the_top_ten_in_proportion():
    model, draws = random_network(), 2000
    for weights in model.encoder.parameters():  # so that every source gives one distribution
        weights.data.zero_()
    sources = pad([[20 + number // 100, 20 + number % 100, EOS] for number in range(draws)])
    settings = SearchSettings(beam=1, sample_seed=0)
    found = beam_search(PlainScorer(model), sources, settings, np.ones(draws, int))
    counts = Counter(best.tokens[0] for [best] in found)

    logits, _ = model(torch.from_numpy(sources[:1]), torch.tensor([[BOS]]))
    best, tokens = logits[0, 0, SPECIAL_COUNT:].topk(10)
    expected = dict(zip((tokens + SPECIAL_COUNT).tolist(), best.softmax(0).tolist(), strict=True))
    assert {token: n / draws for token, n in counts.items()} == pytest.approx(expected, abs=0.025)


def test_a_sample_depends_on_the_seed_and_the_sentence_alone():
    model, sources = random_network(), random_sentences(30)
    first, other = ([best.tokens for best in sample(model, sources, seed)] for seed in (1, 2))
    again = sample(model, sources[:4:-1], 1, threads=2, fast=True)
    assert [best.tokens for best in again] == first[:4:-1]
    assert all(one != two for one, two in zip(first, other, strict=True))


def test_a_sample_has_its_true_score_and_every_slot():
    model = random_network()
    model.decoder.output_bias.data[[EOS, SLOTS[0]]] += 3
    sources = [[MARK, 20, SLOTS[0], *ids] for ids in random_sentences(10)]
    found = sample(model, sources, 3)
    assert all(best.tokens.count(SLOTS[0]) == 1 for best in found)
    followed = follow(model, sources, [[*best.tokens, EOS] for best in found])
    expected = [log_probs.mean() for log_probs, _ in followed]
    assert [best.score for best in found] == pytest.approx(expected, abs=1e-4)


def test_sampling_takes_no_beam():
    with pytest.raises(ValueError, match="beam of 1"):
        SearchSettings(beam=5, sample_seed=1)
