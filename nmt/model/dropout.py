"""Dropout whose probability can change during a run."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    threshold: Tensor  # the probability, kept on the model's device

    def __init__(self, probability: float) -> None:
        super().__init__()
        self.register_buffer("threshold", torch.zeros(()), persistent=False)
        self.set(probability)

    def set(self, probability: float) -> None:
        self.probability = probability
        self.threshold.fill_(probability)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        kept = torch.rand_like(values, dtype=torch.float32) >= self.threshold
        return values * kept / (1 - self.threshold)
