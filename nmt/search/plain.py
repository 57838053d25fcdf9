"""The plain network as a `Scorer`."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nmt.model.attention import Memory
from nmt.model.hardware import autocast
from nmt.model.seq2seq import Seq2Seq
from nmt.search.scorer import Prediction
from nmt.tokens import SPECIAL_COUNT


class PlainState(NamedTuple):
    hidden: list[Tensor]
    memory: Memory

    def select(self, rows: np.ndarray) -> "PlainState":
        index = torch.from_numpy(rows).to(self.memory.padding.device)
        return PlainState(
            [layer[index] for layer in self.hidden], Memory(*(part[index] for part in self.memory))
        )


class PlainScorer:
    """Runs the network as training does, on any device."""

    def __init__(self, model: Seq2Seq, precision: str = "fp32") -> None:
        self.model = model
        self.precision = precision

    @torch.inference_mode()
    def start(self, source: np.ndarray) -> PlainState:
        with autocast(self.model.device, self.precision):
            return PlainState(*self.model.start(torch.from_numpy(source).to(self.model.device)))

    @torch.inference_mode()
    def logits(self, tokens: np.ndarray, state: PlainState) -> tuple[Tensor, PlainState]:
        decoder, device = self.model.decoder, self.model.device
        with autocast(device, self.precision):
            embedded = decoder.embed(torch.from_numpy(tokens).to(device))
            hidden, output, _ = decoder.step(embedded, state.hidden, state.memory)
            return decoder.logits(output, embedded), PlainState(hidden, state.memory)

    def step(
        self, tokens: np.ndarray, state: PlainState, count: int
    ) -> tuple[Prediction, PlainState]:
        logits, state = self.logits(tokens, state)
        return prediction_from(logits.float().log_softmax(dim=-1), count), state


def prediction_from(log_probs: Tensor, count: int) -> Prediction:
    special, ordinary = log_probs[:, :SPECIAL_COUNT], log_probs[:, SPECIAL_COUNT:]
    best, index = ordinary.topk(min(count, ordinary.size(1)))
    return Prediction(*(part.cpu().numpy() for part in (special, best, index + SPECIAL_COUNT)))
