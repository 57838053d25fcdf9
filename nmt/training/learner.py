"""One training step, by the fastest path that the device has."""

import torch
from torch import Tensor

from nmt.config.schema import TrainSettings
from nmt.corpus.prepared import EncodedPairs
from nmt.fast.workers import Workers
from nmt.model.hardware import pick_threads, training_precision
from nmt.model.seq2seq import Seq2Seq
from nmt.training.feed import Delivery
from nmt.training.gradients import Gradients, PlainGradients
from nmt.training.optimizer import Optimizer
from nmt.training.team import Team

# With a smaller share of a batch, a worker spends its time reading weights.
_TOKENS_PER_WORKER = 200


class Learner:
    def __init__(
        self, model: Seq2Seq, pairs: EncodedPairs, settings: TrainSettings, team: Team
    ) -> None:
        self.model, self.settings, self.team = model, settings, team
        self.precision = training_precision(settings.precision, model.device)
        path = model.device.type if settings.fast else "plain"
        shares = max(settings.batch_tokens // team.size // _TOKENS_PER_WORKER, 1)
        self.threads = pick_threads(settings.threads)
        self.workers = Workers(self.threads, shares if path == "cpu" else 1)
        self.optimizer = Optimizer(model, settings, self.workers)
        self.gradients = self._gradients(path, pairs)

    def warm_up(self, delivery: Delivery) -> None:
        """Load or compile the kernels, and learn nothing."""
        self.gradients(delivery.batch, (0,))

    def learn(self, delivery: Delivery, step: int, rate: float, dropout: float) -> Tensor:
        """Update the weights. Gives the summed loss with and without smoothing, on the device."""
        self.model.set_dropout(dropout)
        losses, gradients = self.gradients(
            delivery.batch, (self.settings.seed, step, self.team.rank)
        )
        self.team.add_up([losses, *gradients])
        self.optimizer.update(gradients, delivery.tokens, rate, step)
        return losses

    def is_finite(self) -> bool:
        """Whether the weights are, even once stored as fp16."""
        peaks = torch._foreach_norm(self.optimizer.parameters, torch.inf)
        return bool(torch.stack(peaks).half().isfinite().all())

    def _gradients(self, path: str, pairs: EncodedPairs) -> Gradients:
        plain = PlainGradients(self.model, self.settings, self.precision)
        if path == "cpu":
            from nmt.training.cpu_gradients import CpuGradients

            return CpuGradients(
                self.model, self.settings, self.precision, self.workers, pairs.target.values
            )
        if path == "cuda":
            from nmt.training.cuda_gradients import CudaGradients

            return CudaGradients(plain)
        return plain
