"""Where the decoder's context vector comes from: attention, or the encoder's final states."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Memory(NamedTuple):
    """What the decoder may look at."""

    annotations: Tensor  # [batch, length, hidden]
    keys: Tensor  # [batch, length, attention]
    padding: Tensor  # [batch, length]


class BahdanauAttention(nn.Module):
    """Additive attention (Bahdanau et al. 2015): energy = v . tanh(W state + U annotation)."""

    def __init__(self, hidden_size: int, attention_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(hidden_size, attention_size, bias=False)
        self.key = nn.Linear(hidden_size, attention_size)
        self.energy = nn.Linear(attention_size, 1, bias=False)

    def remember(self, annotations: Tensor, summary: Tensor, padding: Tensor) -> Memory:
        return Memory(annotations, self.key(annotations), padding)

    def forward(self, state: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """A state [batch, hidden] to its context [batch, hidden] and alignment [batch, length]."""
        energies = self.energy(torch.tanh(self.query(state)[:, None] + memory.keys)).squeeze(-1)
        # Not -inf, which would turn a row that is all padding into NaN.
        energies = energies.masked_fill(memory.padding, torch.finfo(energies.dtype).min)
        alignment = energies.softmax(dim=-1)
        return (alignment[:, None] @ memory.annotations).squeeze(1), alignment


class FixedContext(nn.Module):
    """No attention (Cho et al. 2014): every step sees the same summary of the source."""

    def remember(self, annotations: Tensor, summary: Tensor, padding: Tensor) -> Memory:
        return Memory(summary[:, None], summary[:, None, :0], padding[:, :1])

    def forward(self, state: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        return memory.annotations[:, 0], torch.ones_like(state[:, :1])
