"""Token embeddings."""

import torch
from torch import Tensor, nn

from nmt.model.constants import INPUT_SCALE


class Embedding(nn.Module):
    def __init__(self, vocab_size: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(vocab_size, size).normal_(std=size**-0.5))

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(tokens, self.weight) * INPUT_SCALE
