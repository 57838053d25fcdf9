"""One training step, by the fastest path that the device has."""

from collections.abc import Mapping

import torch
from torch import Tensor

from nmt.config.recipes import ConsistencySettings
from nmt.config.schema import TrainSettings
from nmt.corpus.prepared import EncodedPairs
from nmt.fast.workers import Workers
from nmt.model.hardware import pick_threads, training_precision
from nmt.model.seq2seq import Seq2Seq
from nmt.training.averaging import Average
from nmt.training.consistency.gradients import ConsistentGradients
from nmt.training.feed import Delivery
from nmt.training.gradients import Gradients, PlainGradients
from nmt.training.optimizer import Optimizer
from nmt.training.rates import rate_factor
from nmt.training.schedule import Pace
from nmt.training.team import Team

# With a smaller share of a batch, a worker spends its time reading weights.
_TOKENS_PER_WORKER = 200


class Learner:
    def __init__(
        self,
        model: Seq2Seq,
        pairs: EncodedPairs,
        settings: TrainSettings,
        team: Team,
        consistency: ConsistencySettings | None = None,
        rates: Mapping[str, float] | None = None,
    ) -> None:
        self.model, self.settings, self.team = model, settings, team
        self.rates = rates or {}  # shares of the learning rate, by parameter
        self.precision = training_precision(settings.precision, model.device)
        self.plain = (
            ConsistentGradients(model, settings, self.precision, consistency)
            if consistency and consistency.is_on
            else PlainGradients(model, settings, self.precision)
        )
        path = self._path()
        shares = max(settings.batch_tokens // team.size // _TOKENS_PER_WORKER, 1)
        self.threads = pick_threads(settings.threads)
        self.workers = Workers(self.threads, shares if path == "cpu" else 1)
        self.optimizer = Optimizer(model, settings, self.workers)
        self.gradients = self._gradients(path, pairs)
        self.average = Average(model, settings.average_steps) if settings.average_steps else None
        # The weights that are validated and saved, and all that a resumed run must restore.
        self.kept = self.average.model if self.average else model
        self.state = self.optimizer.state | (self.average.state if self.average else {})
        # On the fast paths the calling thread leaves the cores to the workers or the loaders.
        self.own_threads = self.threads if path == "plain" else 1

    def warm_up(self, delivery: Delivery) -> None:
        """Load or compile the kernels, and learn nothing."""
        self.gradients(delivery.batch, (0,))

    def learn(self, delivery: Delivery, step: int, pace: Pace) -> Tensor:
        """Update the weights. Gives the summed loss with and without smoothing, on the device."""
        self.model.set_dropout(pace.dropout)
        if isinstance(self.plain, ConsistentGradients):
            self.plain.anneal(pace.spent)
        losses, gradients = self.gradients(
            delivery.batch, (self.settings.seed, step, self.team.rank)
        )
        self.team.add_up([losses, *gradients])
        rates = [
            pace.rate * self.rates.get(name, 1) * rate_factor(name, self.settings, pace.spent)
            for name in self.optimizer.names
        ]
        self.optimizer.update(gradients, delivery.tokens, rates, pace.weight_decay, step)
        if self.average:
            self.average.update(step)
        return losses

    def is_finite(self) -> bool:
        """Whether the weights are, even once stored as fp16."""
        peaks = torch._foreach_norm(self.optimizer.parameters, torch.inf)
        return bool(torch.stack(peaks).half().isfinite().all())

    def _path(self) -> str:
        has_fast_path = {
            "cpu": self.model.is_tuned and not isinstance(self.plain, ConsistentGradients),
            "cuda": self.model.can_be_recorded,
        }
        device = self.model.device.type
        return device if self.settings.fast and has_fast_path.get(device) else "plain"

    def _gradients(self, path: str, pairs: EncodedPairs) -> Gradients:
        if path == "cpu":
            from nmt.training.cpu_gradients import CpuGradients

            return CpuGradients(
                self.model, self.settings, self.precision, self.workers, pairs.target.values
            )
        if path == "cuda":
            from nmt.training.cuda_gradients import CudaGradients

            return CudaGradients(self.plain)
        return self.plain
