"""What training minimises, and what the decoder reads meanwhile."""

import torch
from torch import Tensor

from nmt.model.seq2seq import Seq2Seq
from nmt.tokens import PAD


def summed_loss(
    model: Seq2Seq, source: Tensor, previous: Tensor, target: Tensor, smoothing: float
) -> Tensor:
    """Cross-entropy over the real tokens of a padded batch, with and without smoothing: [2]."""
    logits, _ = model(source, previous)
    log_probs = logits.float().log_softmax(dim=-1)
    surprise = -log_probs.gather(-1, target[..., None]).squeeze(-1)
    smoothed = (1 - smoothing) * surprise - smoothing * log_probs.mean(dim=-1)
    return (torch.stack([smoothed, surprise]) * (target != PAD)).sum(dim=(1, 2))


@torch.no_grad()
def mix_in_predictions(model: Seq2Seq, source: Tensor, previous: Tensor, ratio: float) -> Tensor:
    """`previous`, where each token stays with probability `ratio` or becomes the model's guess.

    No gradient passes through a guess, so the guesses can be made before the pass that learns.
    """
    if ratio == 1:
        return previous
    decoder, mixed = model.decoder, previous.clone()
    hidden, memory = model.start(source)
    for position in range(1, mixed.size(1)):
        embedded = decoder.embed(mixed[:, position - 1])
        hidden, output, _ = decoder.step(embedded, hidden, memory)
        forced = torch.rand(len(mixed), device=mixed.device) < ratio
        guesses = decoder.logits(output, embedded).argmax(dim=-1)
        mixed[:, position] = torch.where(forced, mixed[:, position], guesses)
    torch.clear_autocast_cache()  # weights that were cast here would pass on no gradient
    return mixed
