"""The decoder: a conditional GRU (Sennrich et al. 2017), one target token a step."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nmt.config.schema import ModelSettings
from nmt.model.attention import BahdanauAttention, FixedContext, Memory
from nmt.model.cells import STEP_CELLS
from nmt.model.constants import NORM_EPSILON
from nmt.model.dropout import Dropout
from nmt.model.embedding import Embedding


class Step(NamedTuple):
    hidden: list[Tensor]  # each layer's state for the next step, a row for each sentence
    output: Tensor  # [batch, 2 * hidden]: the top layer beside the context
    alignment: Tensor  # [batch, source length]


class Decoder(nn.Module):
    def __init__(self, settings: ModelSettings, vocab_size: int) -> None:
        super().__init__()
        embedding_size, hidden_size = settings.embedding_size, settings.hidden_size
        cell = STEP_CELLS[settings.cell]  # the two below are named after the default
        self.embedding = Embedding(vocab_size, embedding_size)
        self.dropout = Dropout(settings.dropout or 0)
        self.bridge = nn.Linear(hidden_size, hidden_size)
        self.token_gru = cell(embedding_size, hidden_size)
        self.attention = (
            BahdanauAttention(hidden_size, settings.attention_size)
            if settings.attention == "bahdanau"
            else FixedContext()
        )
        self.context_gru = cell(hidden_size, hidden_size)
        self.upper_layers = nn.ModuleList(
            cell(hidden_size, hidden_size) for _ in range(settings.decoder_layers - 1)
        )
        self.readout = nn.Linear(2 * hidden_size + embedding_size, embedding_size)
        self.norm = nn.LayerNorm(embedding_size, NORM_EPSILON)
        self.output_bias = nn.Parameter(torch.zeros(vocab_size))

    def start(self, summary: Tensor) -> list[Tensor]:
        first = self.token_gru.start(torch.tanh(self.bridge(summary)))
        return [first] * (1 + len(self.upper_layers))

    def embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.embedding(tokens))

    def step(self, embedded: Tensor, hidden: list[Tensor], memory: Memory) -> Step:
        """Read the last token [batch, embedding], look at the source, and read what was seen."""
        output_of = self.token_gru.output
        state = self.token_gru(embedded, hidden[0])
        context, alignment = self.attention(output_of(state), memory)
        states = [self.context_gru(context, state)]
        top = output_of(states[0])
        for layer, previous in zip(self.upper_layers, hidden[1:], strict=True):
            states.append(layer(top, previous))
            top = top + output_of(states[-1])
        return Step(states, torch.cat([top, context], dim=-1), alignment)

    def logits(self, output: Tensor, embedded: Tensor) -> Tensor:
        """Score every next token, for one step or for all of them: [..., vocabulary]."""
        features = self.dropout(self.norm(self.readout(torch.cat([output, embedded], dim=-1))))
        return nn.functional.linear(features, self.embedding.weight, self.output_bias)
