import numpy as np
import pytest
import torch

from nmt.fast.candidates import sample_candidates, whole_vocabulary
from nmt.fast.packed_loss import packed_loss
from nmt.model.padding import pad, shift_right
from tests.networks import random_network, random_sentences

COUNTS = 5000 // np.arange(1, 1001)


def test_needed_tokens_stand_for_themselves_and_the_rest_for_the_vocabulary():
    rng, totals = np.random.default_rng(0), np.zeros(1000)
    for _ in range(2000):
        tokens, weights = sample_candidates(np.array([0, 900, 900]), COUNTS, 200, rng)
        totals[tokens] += weights
    assert len(tokens) == 256
    assert totals[[0, 900]].tolist() == [2000, 2000]
    assert totals.reshape(10, 100).mean(axis=1) / 2000 == pytest.approx(1, abs=0.02)


def test_a_small_vocabulary_is_taken_whole():
    tokens, weights = sample_candidates(np.array([0]), COUNTS[:200], 200, np.random.default_rng(0))
    assert (tokens.tolist(), set(weights)) == (list(range(200)), {1})


def test_sampled_gradients_average_to_the_exact_ones():
    model, rng = random_network(1000), np.random.default_rng(0)
    target = pad(random_sentences(5, 1000))
    batch = target, shift_right(target), target

    def gradient(candidates):
        loss = packed_loss(model, batch, candidates, 0.1, rng)[0]
        return torch.nn.utils.parameters_to_vector(
            [
                each.to_dense().contiguous()
                for each in torch.autograd.grad(loss, list(model.parameters()))
            ]
        )

    exact, needed = gradient(whole_vocabulary(1000)), np.append(batch[1:], 0)
    sampled = [gradient(sample_candidates(needed, COUNTS, 300, rng)) for _ in range(40)]
    assert (sampled[0] - exact).norm() > 0.05 * exact.norm()
    assert (sum(sampled) / 40 - exact).norm() < 0.04 * exact.norm()
