"""The plain gradients, with a consistency method's loss in place of the usual one."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from nmt.config.recipes import ConsistencySettings
from nmt.config.schema import TrainSettings
from nmt.model.seq2seq import Seq2Seq
from nmt.training.consistency.mixmatch import mixmatch
from nmt.training.consistency.mixup import mixup
from nmt.training.consistency.parts import Examples, Lesson, one_hot
from nmt.training.consistency.rdrop import rdrop
from nmt.training.consistency.uda import uda
from nmt.training.gradients import PlainGradients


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


class ConsistentGradients(PlainGradients):
    def __init__(
        self,
        model: Seq2Seq,
        settings: TrainSettings,
        precision: str,
        consistency: ConsistencySettings,
    ) -> None:
        super().__init__(model, settings, precision)
        self.consistency, self.vocabulary = consistency, len(model.decoder.output_bias)
        self.ceiling = torch.ones((), device=model.device)  # a tensor, for CUDA graphs to follow

    def anneal(self, spent: float) -> None:
        chance = 1 / self.vocabulary
        self.ceiling.fill_(chance + (1 - chance) * ANNEALING[self.consistency.annealing](spent))

    def losses(self, *batch: Tensor) -> Tensor:
        source, previous, target = batch[:3]
        pairs = Examples(source, previous, one_hot(target, self.vocabulary))
        smoothing = self.settings.label_smoothing
        lesson = Lesson(self.model, self.consistency, pairs, batch[3:], smoothing, self.ceiling)
        return METHODS[self.consistency.method](lesson)
