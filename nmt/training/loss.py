"""What training minimises."""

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
