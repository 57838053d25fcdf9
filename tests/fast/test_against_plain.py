import copy
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from nmt.fast.candidates import whole_vocabulary
from nmt.fast.packed_loss import packed_loss
from nmt.fast.rows import dropout
from nmt.fast.support import weight_shapes
from nmt.model.padding import pad, shift_right
from nmt.search.plain import PlainScorer
from nmt.tokens import BOS
from nmt.training.loss import summed_loss
from nmt.translator.networks import fast_scorer
from tests.networks import SHAPES, random_network, random_sentences


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.06)])
def test_packed_loss_has_the_plain_value_and_gradients(shape, dtype, tolerance):
    model = random_network(**SHAPES[shape])
    source, target = pad(random_sentences(7, seed=1)), pad(random_sentences(7, seed=2))
    batch = source, shift_right(target), target
    expected = summed_loss(model, *map(torch.from_numpy, batch), 0.1)
    (expected[0] / 7).backward()

    twin = copy.deepcopy(model).to(dtype)
    losses = packed_loss(twin, batch, whole_vocabulary(150), 0.1, np.random.default_rng(0))
    gradients = torch.autograd.grad(losses[0] / 7, list(twin.parameters()))

    assert losses.tolist() == pytest.approx(expected.tolist(), rel=tolerance / 10)
    for (name, parameter), gradient in zip(model.named_parameters(), gradients, strict=True):
        assert (gradient.to_dense() - parameter.grad).norm() <= tolerance * parameter.grad.norm(), (
            name
        )


def test_dropout_drops_its_share_and_keeps_the_mean():
    kept = dropout(torch.ones(301, 333), 0.3, np.random.default_rng(0))
    assert (kept == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert kept.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.1), ("int8", 0.2)])
def test_fast_scorer_predicts_as_the_plain_one(shape, precision, tolerance):
    model = random_network(**SHAPES[shape])
    scorers = PlainScorer(model), fast_scorer(model, precision)
    states = [scorer.start(pad(random_sentences(6))) for scorer in scorers]
    rng, tokens = np.random.default_rng(0), np.full(6, BOS)
    for rows in (11, 130, 3):
        (plain, fast), states = zip(
            *(scorer.step(tokens, state, 4) for scorer, state in zip(scorers, states, strict=True)),
            strict=True,
        )
        np.testing.assert_allclose(fast.special, plain.special, atol=tolerance)
        np.testing.assert_allclose(fast.best, plain.best, atol=tolerance)
        if precision == "fp32":
            np.testing.assert_array_equal(fast.best_tokens, plain.best_tokens)
        parents = rng.integers(0, len(tokens), rows)
        tokens, states = plain.best_tokens[parents, 1], [state.select(parents) for state in states]


def test_bf16_is_not_emulated_with_avx2_alone():
    program = """
import torch
from nmt.model.hardware import has_bf16
print(has_bf16(torch.device("cpu")))
"""
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.split() == ["False"]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_listed_weights_are_the_networks(shape):
    model = random_network(**SHAPES[shape])
    vocabularies = (len(side.embedding.weight) for side in (model.encoder, model.decoder))
    shapes = {name: tuple(weight.shape) for name, weight in model.state_dict().items()}
    assert weight_shapes(model.settings, *vocabularies) == shapes
