"""Mixup (Zhang et al. 2018): a blend of two pairs' embeddings should give that of their targets."""

import torch
from torch import Tensor
from torch.distributions import Beta

from nmt.tokens import PAD
from nmt.training.consistency.parts import Examples, Lesson


def mixup(lesson: Lesson) -> Tensor:
    return lesson.supervised(*mixed(lesson, lesson.pairs, shift=1))


def mixed(lesson: Lesson, examples: Examples, shift: int) -> tuple[Tensor, Tensor]:
    """The predictions and targets for each example, blended with the one `shift` rows before it.

    A batch's sentences have similar lengths, so they are blended position by position.
    """
    model, (source, previous, wanted) = lesson.model, examples
    strength = torch.full((len(source), 1, 1), lesson.settings.mixing, device=source.device)
    share = Beta(strength, strength, validate_args=False).sample()
    share = share.maximum(1 - share)  # so that each row stays mostly itself

    def blend(values: Tensor) -> Tensor:
        return share * values + (1 - share) * values.roll(shift, dims=0)

    hidden, memory = model.start_from(blend(model.encoder.embed(source)), source == PAD)
    logits, _ = model.decode(hidden, memory, blend(model.decoder.embed(previous)))
    is_real = wanted.sum(dim=-1, keepdim=True) > 0
    return logits.float().log_softmax(dim=-1), blend(wanted) * is_real
