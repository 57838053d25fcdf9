"""These need neither a segmenter nor a corpus, so that they run on a bare GPU machine."""

import copy

import pytest
import torch

from nmt.config.recipes import ConsistencySettings
from nmt.config.schema import TrainSettings
from nmt.fast.workers import Workers
from nmt.model.padding import pad, shift_right
from nmt.search.beam import SearchSettings
from nmt.training.consistency.loss import METHODS, ConsistencyLoss
from nmt.training.cuda_gradients import CudaGradients
from nmt.training.feed import Batch
from nmt.training.gradients import PlainGradients
from nmt.training.optimizer import Optimizer
from nmt.translator.engine import Engine
from tests.networks import EVERY_SHAPE, plain_gradients, random_network, random_sentences

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def random_batch(pairs, seed):
    source, target = (pad(random_sentences(pairs, seed=seed + side)) for side in (0, 100))
    return Batch(*map(torch.from_numpy, (source, shift_right(target), target)))


def graphed(model, precision="fp32"):
    return CudaGradients(plain_gradients(model.cuda().train(), precision))


@pytest.mark.parametrize("shape", EVERY_SHAPE)
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.01), ("bf16", 0.08)])
def test_graphs_give_the_cpus_gradients(shape, precision, tolerance):
    model = random_network(**EVERY_SHAPE[shape])
    plain, fast = plain_gradients(model), graphed(copy.deepcopy(model), precision)
    for seed, pairs in enumerate([30, 60, 31, 61, 29, 62]):
        batch = random_batch(pairs, seed)
        for ours, expected in zip(fast(batch, (seed,))[1], plain(batch, (seed,))[1], strict=True):
            assert (ours.cpu() - expected).norm() <= tolerance * expected.norm()
    assert len(fast.graphs) == 2


def test_replayed_dropout_follows_the_seed_and_the_probability():
    model, batch = random_network(dropout=0.3), random_batch(30, 0)
    gradients = graphed(model)
    losses = [gradients(batch, (seed,))[0][0].item() for seed in (0, 1, 1, 2)]
    assert losses[1] == pytest.approx(losses[2]) != losses[3]
    model.set_dropout(0)
    assert gradients(batch, (1,))[0][0].item() == pytest.approx(gradients(batch, (2,))[0][0].item())


def test_steps_learn_and_never_wait_for_the_device():
    model = random_network()
    gradients, optimizer = graphed(model), Optimizer(model, TrainSettings(), Workers(1, 1))
    batch = Batch(*(ids.pin_memory() for ids in random_batch(30, 0)))
    first = [gradients(batch, (0,))[0][0].item() for _ in range(2)][-1]
    torch.cuda.set_sync_debug_mode("error")
    try:
        for step in range(1, 50):
            losses, computed = gradients(batch, (step,))
            optimizer.update(computed, 150, [0.01] * len(computed), 0, step)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert losses[0].item() < first / 2


@pytest.mark.parametrize("method", METHODS)
def test_a_consistency_method_replays_as_it_runs(method):
    model, batch = random_network(dropout=0.3).cuda().train(), random_batch(32, 0)
    loss = ConsistencyLoss(model, ConsistencySettings(method=method, confidence=0), 0.1)
    gradients = CudaGradients(PlainGradients(model, loss, "fp32"))
    batch = [*batch, batch.source.flip(0), batch.source.flip(0)]
    plain, replayed, other = (gradients(batch, (seed,))[0][0].item() for seed in (1, 1, 2))
    assert plain == pytest.approx(replayed, rel=1e-4) != other
    assert len(gradients.graphs) == 1


def test_search_scores_as_on_the_cpu():
    model, sources = random_network(), random_sentences(20)
    cpu, cuda = (
        Engine(each, "fp32", None, fast=False).search(sources, SearchSettings())
        for each in (model, copy.deepcopy(model).cuda())
    )
    assert [best.score for [best] in cuda] == pytest.approx(
        [best.score for [best] in cpu], abs=0.02
    )
