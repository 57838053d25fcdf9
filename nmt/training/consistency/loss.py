"""The loss of the method that `consistency.method` names, in place of the usual one."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from nmt.config.recipes import ConsistencySettings
from nmt.model.seq2seq import Seq2Seq
from nmt.training.consistency.mixmatch import mixmatch
from nmt.training.consistency.mixup import mixup
from nmt.training.consistency.parts import Examples, Lesson, one_hot
from nmt.training.consistency.rdrop import rdrop
from nmt.training.consistency.uda import uda


def _pairs_alone(lesson: Lesson) -> Tensor:
    source, previous, wanted = lesson.pairs
    return lesson.supervised(lesson.predict(source, previous), wanted)


METHODS = {"none": _pairs_alone, "rdrop": rdrop, "uda": uda, "mixup": mixup, "mixmatch": mixmatch}

# Training signal annealing (Xie et al. 2019): the share of the budget spent, to the ceiling's rise.
ANNEALING: dict[str, Callable[[float], float]] = {
    "none": lambda spent: 1,
    "linear": lambda spent: spent,
    "log": lambda spent: 1 - math.exp(-5 * spent),
    "exp": lambda spent: math.exp(5 * (spent - 1)),
}


class ConsistencyLoss:
    def __init__(self, model: Seq2Seq, settings: ConsistencySettings, smoothing: float) -> None:
        self.model, self.settings, self.smoothing = model, settings, smoothing
        self.vocabulary = len(model.decoder.output_bias)
        self.ceiling = torch.ones((), device=model.device)  # a tensor, for CUDA graphs to follow

    def anneal(self, spent: float) -> None:
        chance = 1 / self.vocabulary
        self.ceiling.fill_(chance + (1 - chance) * ANNEALING[self.settings.annealing](spent))

    def __call__(
        self, source: Tensor, previous: Tensor, target: Tensor, *untranslated: Tensor
    ) -> Tensor:
        pairs = Examples(source, previous, one_hot(target, self.vocabulary))
        lesson = Lesson(
            self.model, self.settings, pairs, untranslated, self.smoothing, self.ceiling
        )
        return METHODS[self.settings.method](lesson)
