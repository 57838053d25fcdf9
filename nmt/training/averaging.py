"""A moving average of the weights, which is then validated and kept in their place."""

import copy

import torch

from nmt.model.seq2seq import Seq2Seq


class Average:
    def __init__(self, model: Seq2Seq, steps: int) -> None:
        self.model, self.steps = copy.deepcopy(model).requires_grad_(False), steps
        self.latest = [parameter.data for parameter in model.parameters()]
        self.state = {f"average.{name}": x.data for name, x in self.model.named_parameters()}

    def update(self, step: int) -> None:
        # Early weights are poor, so the window starts short.
        window = min(self.steps, step // 10 + 1)
        torch._foreach_lerp_(list(self.state.values()), self.latest, 1 / window)
