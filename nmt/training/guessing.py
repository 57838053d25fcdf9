"""Less than full teacher forcing: the decoder reads some of its own guesses."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from nmt.model.seq2seq import Seq2Seq
from nmt.training.gradients import Loss


def with_guesses(loss: Loss, model: Seq2Seq, ratio: float) -> Loss:
    """No gradient passes through a guess, so the guesses are made before the pass that learns."""

    def guess_first(source: Tensor, previous: Tensor, *rest: Tensor) -> Tensor:
        return loss(source, mix_in_predictions(model, source, previous, ratio), *rest)

    return guess_first


def mix_in_predictions(model: Seq2Seq, source: Tensor, previous: Tensor, ratio: float) -> Tensor:
    """`previous`, where each token stays with probability `ratio` or becomes the model's guess."""
    if ratio == 1:
        return previous
    decoder, mixed = model.decoder, previous.clone()
    with not_learning():
        hidden, memory = model.start(source)
        for position in range(1, mixed.size(1)):
            embedded = decoder.embed(mixed[:, position - 1])
            hidden, output, _ = decoder.step(embedded, hidden, memory)
            forced = torch.rand(len(mixed), device=mixed.device) < ratio
            guesses = decoder.logits(output, embedded).argmax(dim=-1)
            mixed[:, position] = torch.where(forced, mixed[:, position], guesses)
    return mixed


@contextmanager
def not_learning() -> Iterator[None]:
    """`no_grad` inside a step: autocast would reuse its casts, which pass on no gradient."""
    with torch.no_grad():
        yield
    torch.clear_autocast_cache()
