"""One training step."""

import torch
from torch import Tensor

from nmt.model.seq2seq import Seq2Seq
from nmt.training.feed import Delivery
from nmt.training.gradients import Gradients
from nmt.training.optimizer import Optimizer
from nmt.training.schedule import Pace
from nmt.training.team import Team


class Learner:
    def __init__(
        self, model: Seq2Seq, gradients: Gradients, optimizer: Optimizer, team: Team, seed: int
    ) -> None:
        self.model, self.gradients, self.optimizer = model, gradients, optimizer
        self.team, self.seed = team, seed
        self.kept = model  # the weights that are validated and saved
        self.state = optimizer.state  # the tensors that a resumed run must restore

    def learn(self, delivery: Delivery, step: int, pace: Pace) -> Tensor:
        """Update the weights. Gives the summed loss with and without smoothing, on the device."""
        self.model.set_dropout(pace.dropout)
        losses, gradients = self.gradients(delivery.batch, (self.seed, step, self.team.rank))
        self.team.add_up([losses, *gradients])
        self.optimizer.update(gradients, delivery.tokens, self.rates(pace), pace.weight_decay, step)
        return losses

    def rates(self, pace: Pace) -> list[float]:
        """The learning rate of each parameter."""
        return [pace.rate] * len(self.optimizer.parameters)

    def is_finite(self) -> bool:
        """Whether the weights are, even once stored as fp16."""
        peaks = torch._foreach_norm(self.optimizer.parameters, torch.inf)
        return bool(torch.stack(peaks).half().isfinite().all())
