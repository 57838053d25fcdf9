import pytest
import torch
from torch.nn.functional import kl_div

from nmt.config.recipes import ConsistencySettings
from nmt.model.padding import pad, shift_right
from nmt.search.beam import SearchSettings
from nmt.tokens import BOS, EOS, PAD
from nmt.training.consistency.loss import ANNEALING, METHODS, ConsistencyLoss
from nmt.training.consistency.parts import Examples, Lesson, one_hot
from nmt.training.cuda_gradients import blank_batch, fill
from nmt.training.gradients import PlainGradients
from nmt.training.guessing import with_guesses
from nmt.translator.engine import Engine
from tests.networks import plain_gradients, random_network, random_sentences

SOURCE, TARGET = (pad(random_sentences(6, seed=seed)) for seed in (0, 1))
BATCH = [torch.from_numpy(ids) for ids in (SOURCE, shift_right(TARGET), TARGET)]
UNTRANSLATED = [BATCH[0].flip(0), BATCH[0].flip(0)]


def loss_of(model, **settings):
    return ConsistencyLoss(model, ConsistencySettings(**settings), 0.1)


def gradients_of(model, **settings):
    return PlainGradients(model, loss_of(model, **settings), "fp32")


def lesson_of(model, **settings):
    pairs = Examples(*BATCH[:2], one_hot(BATCH[2], len(model.decoder.output_bias)))
    return Lesson(model, ConsistencySettings(**settings), pairs, (), 0.1, torch.ones(()))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"method": "rdrop"},  # with no dropout, the passes agree
        {"method": "uda", "confidence": 0.999999},
        {"method": "mixup", "mixing": 1e-9},
        {"method": "mixmatch", "mixing": 1e-9, "weight": 1e-9},
    ],
)
def test_a_method_with_no_strength_is_the_plain_loss(settings, monkeypatch):
    monkeypatch.setattr(torch.distributions.Beta, "sample", lambda self: self.mean * 0)
    model = random_network()
    torch.testing.assert_close(
        gradients_of(model, **settings)(BATCH + UNTRANSLATED, (1,)),
        plain_gradients(model)(BATCH, (1,)),
        atol=1e-3,
        rtol=1e-3,
    )


def test_rdrop_adds_the_mean_of_both_kl_divergences():
    model = random_network(dropout=0.3).train()
    light, heavy = (gradients_of(model, method="rdrop", weight=w)(BATCH, (1,)) for w in (1, 2))
    seen = []
    model.register_forward_hook(lambda _, inputs, output: seen.append(output[0].log_softmax(-1)))
    gradients_of(model, method="rdrop")(BATCH, (1,))
    first, second = (half[BATCH[2] != PAD] for half in seen[0].chunk(2))
    both = sum(
        kl_div(a, b, reduction="sum", log_target=True)
        for a, b in ((first, second), (second, first))
    )
    assert (heavy[0] - light[0]).tolist() == pytest.approx([both.item() / 2, 0], rel=1e-3)


def test_a_guess_follows_greedy_search_and_is_sharpened():
    model = random_network(dropout=0.3).train()
    model.decoder.output_bias.data[:13] = -30
    model.decoder.output_bias.data[EOS] = 0
    previous, guessed, confidence = lesson_of(model).guess([BATCH[0]])
    assert model.training
    sources = [row[row != PAD].tolist() for row in BATCH[0]]
    found = Engine(model.eval(), "fp32", 1, fast=False).search(sources, SearchSettings(beam=1))
    for [best], read, wanted in zip(found, previous.tolist(), guessed, strict=True):
        if read[1] != EOS:  # which search forbids
            expected = [BOS, *best.tokens][: len(read)]
            assert read[: len(expected)] == expected
            assert wanted.sum().item() == pytest.approx(len(expected), rel=1e-4)
    is_real = guessed.sum(dim=-1) > 0
    assert (guessed.amax(dim=-1)[is_real] >= confidence[is_real][:, 0] - 1e-6).all()


@pytest.mark.parametrize("method", ["none", "rdrop", "uda"])
def test_padding_teaches_nothing(method):
    batch, gradients = BATCH + UNTRANSLATED, gradients_of(random_network(), method=method)
    padded = blank_batch([(len(ids) + 2, ids.size(1)) for ids in batch], torch.device("cpu"))
    fill(padded, batch)
    torch.testing.assert_close(gradients(padded, (1,)), gradients(batch, (1,)), atol=1e-3, rtol=0)


@pytest.mark.parametrize("method", METHODS)
def test_every_gradient_is_finite_beside_blank_rows(method):
    batch = BATCH + UNTRANSLATED
    padded = blank_batch([(len(x) + 2, x.size(1) + 2) for x in batch], torch.device("cpu"))
    fill(padded, batch)
    _, gradients = gradients_of(random_network(dropout=0.3).train(), method=method)(padded, (1,))
    assert all(gradient.isfinite().all() and gradient.any() for gradient in gradients)


@pytest.mark.parametrize("method", ["none", "uda"])
def test_guessing_first_takes_no_weight_out_of_a_bf16_step(method):
    model = random_network().train()
    compute = PlainGradients(model, with_guesses(loss_of(model, method=method), model, 0.5), "bf16")
    assert all(gradient.any() for gradient in compute(BATCH + UNTRANSLATED, (1,))[1])


def test_annealing_withholds_the_tokens_that_the_model_knows():
    lesson = lesson_of(random_network())._replace(smoothing=0, ceiling=torch.tensor(0.5))
    log_probs = torch.tensor([[[0.1, 0.9], [0.6, 0.4]]]).log()
    losses = lesson.supervised(log_probs, one_hot(torch.tensor([[1, 1]]), 2))
    assert (-losses).exp().tolist() == pytest.approx([0.4, 0.4 * 0.9])


def test_the_ceiling_rises_early_evenly_or_late():
    halfway = [ANNEALING[name](0.5) for name in ("exp", "linear", "log", "none")]
    assert halfway == pytest.approx([0.082, 0.5, 0.918, 1], abs=1e-3)
    assert [rise(1) for rise in ANNEALING.values()] == pytest.approx([1] * 4, abs=0.01)
