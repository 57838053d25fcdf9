"""Token embeddings."""

import torch
from torch import Tensor, nn

# The decoder's table doubles as its output layer, which wants smaller weights than a GRU's input.
INPUT_SCALE = 2.0


class Embedding(nn.Module):
    def __init__(self, vocab_size: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(vocab_size, size).normal_(std=size**-0.5))

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(tokens, self.weight) * INPUT_SCALE
