"""Several models as one scorer: a token's probability is the mean of theirs."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from nmt.search.plain import prediction_from
from nmt.search.scorer import Prediction


class Member(Protocol):
    def start(self, source: np.ndarray) -> Any: ...

    def logits(self, tokens: np.ndarray, state: Any) -> tuple[Any, Any]:
        """A scorer's `step`, giving the whole vocabulary's logits as a tensor or an array."""


class EnsembleState(NamedTuple):
    members: list[Any]

    def select(self, rows: np.ndarray) -> "EnsembleState":
        return EnsembleState([state.select(rows) for state in self.members])


class EnsembleScorer:
    """The mean is taken on the members' device, so only the best tokens leave it."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members

    def start(self, source: np.ndarray) -> EnsembleState:
        return EnsembleState([member.start(source) for member in self.members])

    @torch.inference_mode()
    def step(
        self, tokens: np.ndarray, state: EnsembleState, count: int
    ) -> tuple[Prediction, EnsembleState]:
        total: Any = 0
        states = []
        for member, before in zip(self.members, state.members, strict=True):
            logits, after = member.logits(tokens, before)
            total += torch.as_tensor(logits).softmax(dim=-1, dtype=torch.float32)
            states.append(after)
        # A probability that underflows must not become -inf: search may have to write that token.
        mean = total.div_(len(states)).clamp_(min=torch.finfo(torch.float32).tiny)
        return prediction_from(mean.log_(), count), EnsembleState(states)
