"""A batch's loss and gradients in plain torch, on any device. The fast paths must equal this."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from nmt.config.schema import TrainSettings
from nmt.model.hardware import autocast
from nmt.model.seq2seq import Seq2Seq
from nmt.training.loss import mix_in_predictions, summed_loss

Seed = tuple[int, ...]
Computed = tuple[Tensor, list[Tensor]]


class Gradients(Protocol):
    def __call__(self, batch: Sequence[Tensor], seed: Seed) -> Computed:
        """The summed loss with and without smoothing [2], and the first one's gradients.

        The random numbers depend on `seed` alone, so a resumed run has no generator to restore.
        """


def seed_torch(seed: Seed, device: torch.device) -> None:
    number = int(np.random.SeedSequence(seed).generate_state(1)[0])
    if device.type == "cpu":
        torch.default_generator.manual_seed(number)
    else:
        getattr(torch, device.type).manual_seed(number)


class PlainGradients:
    def __init__(self, model: Seq2Seq, settings: TrainSettings, precision: str) -> None:
        self.model, self.settings, self.precision = model, settings, precision

    def __call__(self, batch: Sequence[Tensor], seed: Seed) -> Computed:
        device = self.model.device
        seed_torch(seed, device)
        return self.compute([ids.to(device, non_blocking=True) for ids in batch])

    def losses(self, *batch: Tensor) -> Tensor:
        source, previous, target = batch
        return summed_loss(self.model, source, previous, target, self.settings.label_smoothing)

    def compute(self, batch: Sequence[Tensor]) -> Computed:
        model, (source, previous, *rest) = self.model, batch
        with autocast(model.device, self.precision):
            previous = mix_in_predictions(model, source, previous, self.settings.teacher_forcing)
            losses = self.losses(source, previous, *rest)
        gradients = torch.autograd.grad(losses[0], list(model.parameters()))
        return losses.detach(), [gradient.contiguous() for gradient in gradients]
