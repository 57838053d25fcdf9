"""MixMatch (Berthelot et al. 2019): Mixup between real pairs and ones with guessed targets."""

import torch
from torch import Tensor

from nmt.training.consistency.mixup import mixed
from nmt.training.consistency.parts import Examples, Lesson


def mixmatch(lesson: Lesson) -> Tensor:
    clean, noised = lesson.untranslated
    previous, guessed, _ = lesson.guess([clean, noised])
    both = Examples(*map(torch.cat, zip(lesson.pairs, (noised, previous, guessed), strict=True)))
    log_probs, wanted = (each.chunk(2) for each in mixed(lesson, both, shift=len(clean)))
    # The squared error is bounded, so a wrong guess does less harm than under cross-entropy.
    error = (log_probs[1].exp() - wanted[1]).square().sum(dim=-1) * wanted[1].sum(dim=-1)
    return lesson.plus(lesson.supervised(log_probs[0], wanted[0]), error)
