import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from nmt import UserError
from nmt.machine import explain_out_of_memory
from nmt.model.dropout import Dropout
from nmt.model.encoder import Bidirectional
from nmt.model.hardware import pick_device
from nmt.model.padding import pad, shift_right
from nmt.tokens import PAD
from nmt.training.guessing import mix_in_predictions
from nmt.training.loss import summed_loss
from tests.networks import EVERY_SHAPE, random_network, random_sentences


def batch(sources, targets):
    target = pad(targets)
    return tuple(map(torch.from_numpy, (pad(sources), shift_right(target), target)))


@pytest.mark.parametrize("cell", ["gru", "lstm", "rnn"])
def test_the_encoder_equals_torchs_packed_bidirectional_one(cell):
    ours = Bidirectional(cell, 6, 8)
    theirs = getattr(torch.nn, cell.upper())(6, 4, batch_first=True, bidirectional=True)
    for own, other in zip(ours.parameters(), theirs.parameters(), strict=True):
        other.data = own.data
    inputs, lengths = torch.randn(3, 5, 6), torch.tensor([5, 3, 1])
    states, final = ours(inputs, lengths)
    packed, expected_final = theirs(pack_padded_sequence(inputs, lengths, batch_first=True))
    if cell == "lstm":
        expected_final, _ = expected_final
    real = torch.arange(5) < lengths[:, None]
    torch.testing.assert_close(states[real], pad_packed_sequence(packed, batch_first=True)[0][real])
    torch.testing.assert_close(final, torch.cat(tuple(expected_final), dim=1))


@pytest.mark.parametrize("shape", EVERY_SHAPE)
def test_a_batch_costs_the_sum_of_its_pairs_even_with_rows_of_padding(shape):
    model = random_network(**EVERY_SHAPE[shape])
    sources, targets = random_sentences(4, seed=1), random_sentences(4, seed=2)
    alone = sum(
        summed_loss(model, *batch([s], [t]), 0.1) for s, t in zip(sources, targets, strict=True)
    )
    together = summed_loss(model, *batch([*sources, [PAD]], [*targets, [PAD]]), 0.1)
    torch.testing.assert_close(together, alone)
    together[0].backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_padding_gets_no_attention():
    source, previous, _ = batch(random_sentences(5), random_sentences(5, seed=1))
    _, alignments = random_network()(source, previous)
    assert (source == PAD).any()
    assert (alignments * (source == PAD)[:, None]).sum() == 0


def test_the_loss_is_torchs_smoothed_cross_entropy():
    model, (source, previous, target) = random_network(), batch(*[random_sentences(5)] * 2)
    logits = model(source, previous)[0].flatten(0, 1)
    expected = [
        torch.nn.functional.cross_entropy(
            logits, target.flatten(), ignore_index=PAD, reduction="sum", label_smoothing=smoothing
        )
        for smoothing in (0.2, 0)
    ]
    torch.testing.assert_close(
        summed_loss(model, source, previous, target, 0.2), torch.stack(expected)
    )


def test_the_teacher_forcing_ratio_is_the_share_of_tokens_kept():
    model, (source, previous, _) = random_network(), batch(*[random_sentences(200)] * 2)
    unforced = mix_in_predictions(model, source, previous, 0)
    assert unforced[:, 1:].equal(model(source, unforced)[0].argmax(dim=-1)[:, :-1])
    kept = mix_in_predictions(model, source, previous, 0.7) == previous
    assert kept[:, 1:].float().mean() == pytest.approx(0.7, abs=0.05)


@pytest.mark.parametrize("name", ["gpu", "cuda:x", "cuda:99"])
def test_a_device_that_is_not_there_is_refused(name):
    with pytest.raises(UserError, match=name):
        pick_device(name)


def test_running_out_of_memory_names_the_remedy():
    with pytest.raises(UserError, match="Lower it"), explain_out_of_memory("Lower it."):
        torch.empty(2**60, dtype=torch.uint8)


def test_dropout_follows_its_probability_and_keeps_the_mean():
    dropout = Dropout(0)
    assert dropout(torch.ones(9)).tolist() == [1] * 9
    dropout.set(0.3)
    kept = dropout(torch.ones(100_000))
    assert [(kept == 0).float().mean(), kept.mean()] == pytest.approx([0.3, 1], abs=0.02)
