from itertools import product

import numpy as np
import pytest

from nmt.fast.support import has_kernels
from nmt.model.padding import pad
from nmt.search.beam import SearchSettings, beam_search, length_limits
from nmt.search.forced import follow
from nmt.search.plain import PlainScorer
from nmt.tokens import EOS, MARK, SLOTS, SPECIAL_COUNT
from nmt.translator.networks import fast_scorer
from tests.networks import EVERY_SHAPE, random_network, random_sentences


@pytest.fixture(params=[PlainScorer, fast_scorer])
def search(request):
    def run(model, sources, limits=None, **settings):
        scorer = (request.param if has_kernels(model.settings) else PlainScorer)(model, "fp32")
        return beam_search(scorer, pad(sources), SearchSettings(**settings), limits)

    return run


def network_that_ends(bias, **settings):
    model = random_network(**settings)
    model.decoder.output_bias.data[EOS] += bias
    return model


def scores(model, source, outputs, penalty):
    followed = follow(model, [source] * len(outputs), [[*tokens, EOS] for tokens in outputs])
    return [log_probs.sum() / len(log_probs) ** penalty for log_probs, _ in followed]


@pytest.mark.parametrize("penalty", [0, 1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_equals_exhaustive_search(search, penalty, seed):
    vocab = SPECIAL_COUNT + 3
    model, sources = random_network(vocab, seed), random_sentences(2, vocab, seed)
    words = range(SPECIAL_COUNT, vocab)
    outputs = [list(each) for length in (1, 2, 3, 4) for each in product(words, repeat=length)]
    found = search(model, sources, np.array([4, 4]), beam=150, nbest=3, length_penalty=penalty)
    for source, hypotheses in zip(sources, found, strict=True):
        best = np.argsort(scores(model, source, outputs, penalty))[::-1][:3]
        assert [each.tokens for each in hypotheses] == [outputs[index] for index in best]


@pytest.mark.parametrize("shape", EVERY_SHAPE)
def test_teacher_forcing_gives_the_beams_scores(search, shape):
    model, sources = network_that_ends(3, **EVERY_SHAPE[shape]), random_sentences(5)
    for source, found in zip(sources, search(model, sources, beam=4, nbest=4), strict=True):
        expected = scores(model, source, [each.tokens for each in found], 1)
        assert [each.score for each in found] == pytest.approx(expected, abs=1e-4)


def test_beam_one_takes_the_likeliest_token_at_each_step(search):
    model, sources = network_that_ends(4), random_sentences(4)
    for source, [found] in zip(sources, search(model, sources, beam=1), strict=True):
        tokens, words = [], [*range(SPECIAL_COUNT, 150)]
        while tokens[-1:] != [EOS] and len(tokens) < len(found.tokens) + (not found.cut_off):
            options = [[*tokens, token] for token in words + [EOS] * bool(tokens)]
            followed = follow(model, [source] * len(options), options)
            tokens = options[np.argmax([log_probs[-1] for log_probs, _ in followed])]
        assert tokens == found.tokens + [EOS] * (not found.cut_off)


def test_the_best_depends_on_neither_nbest_nor_the_batch(search):
    model, sources = network_that_ends(3), [*random_sentences(6), [20] * 60 + [EOS]]
    together = [found[0].tokens for found in search(model, sources, beam=5, nbest=5)]
    assert together == [search(model, [source], beam=5)[0][0].tokens for source in sources]


def test_when_nothing_ends_nbest_is_full_and_flagged(search):
    sources = random_sentences(3)
    found = search(network_that_ends(-50), sources, beam=4, nbest=4)
    for hypotheses, limit in zip(found, length_limits(pad(sources)), strict=True):
        assert [(len(each.tokens), each.cut_off) for each in hypotheses] == [(limit, True)] * 4


def test_a_model_that_would_end_at_once_still_writes(search):
    found = search(network_that_ends(50), random_sentences(3), beam=3, prune=True)
    assert [len(best.tokens) for [best] in found] == [1, 1, 1]


@pytest.mark.parametrize("bias", [-50, 0, 50])
@pytest.mark.parametrize("beam", [1, 4])
def test_each_slot_is_written_exactly_as_often_as_the_source_has_it(search, bias, beam):
    rng = np.random.default_rng(0)
    wanted = [sorted(rng.choice(SLOTS, count).tolist()) for count in (0, 1, 2, 3, 12)]
    sources = [[*(id_ for slot in slots for id_ in (MARK, 20, slot)), EOS] for slots in wanted]
    found = search(network_that_ends(bias), sources, beam=beam, prune=True)
    for [best], slots in zip(found, wanted, strict=True):
        assert sorted(token for token in best.tokens if token < SPECIAL_COUNT) == slots
    if bias == 50:
        assert [best.forced for [best] in found] == [bool(slots) for slots in wanted]
