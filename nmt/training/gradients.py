"""A batch's loss and gradients, in plain torch on any device."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from nmt.model.hardware import autocast
from nmt.model.seq2seq import Seq2Seq

Loss = Callable[..., Tensor]  # of a batch's tensors: `summed_loss`, given its model and smoothing
Seed = tuple[int, ...]
Computed = tuple[Tensor, list[Tensor]]


class Gradients(Protocol):
    def __call__(self, batch: Sequence[Tensor], seed: Seed) -> Computed:
        """The summed loss with and without smoothing [2], and the first one's gradients.

        The random numbers depend on `seed` alone, so a resumed run has no generator to restore.
        """


class PlainGradients:
    def __init__(self, model: Seq2Seq, loss: Loss, precision: str) -> None:
        self.model, self.loss, self.precision = model, loss, precision

    def __call__(self, batch: Sequence[Tensor], seed: Seed) -> Computed:
        device = self.model.device
        seed_torch(seed, device)
        return self.compute([ids.to(device, non_blocking=True) for ids in batch])

    def compute(self, batch: Sequence[Tensor]) -> Computed:
        with autocast(self.model.device, self.precision):
            losses = self.loss(*batch)
        gradients = torch.autograd.grad(losses[0], list(self.model.parameters()))
        return losses.detach(), [gradient.contiguous() for gradient in gradients]


def seed_torch(seed: Seed, device: torch.device) -> None:
    number = int(np.random.SeedSequence(seed).generate_state(1)[0])
    if device.type == "cpu":
        torch.default_generator.manual_seed(number)
    else:
        getattr(torch, device.type).manual_seed(number)
