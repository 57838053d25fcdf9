"""What computes a step: the fastest path that the device has, its precision and its threads."""

import torch

from nmt.config.schema import Config
from nmt.corpus.prepared import EncodedPairs
from nmt.fast.support import can_be_recorded, has_kernels
from nmt.fast.workers import Workers
from nmt.model.hardware import pick_threads, training_precision
from nmt.model.seq2seq import Seq2Seq
from nmt.training.gradients import Gradients, Loss, PlainGradients
from nmt.training.team import Team

# With a smaller share of a batch, a worker spends its time reading weights.
_TOKENS_PER_WORKER = 200


class Backend:
    def __init__(self, config: Config, device: torch.device, team: Team) -> None:
        self.settings, self.device, self.team = config.train, device, team
        self.path = choose_path(config, device)
        self.precision = training_precision(config.train.precision, device)
        self.threads = pick_threads(config.train.threads)
        shares = max(config.train.batch_tokens // team.size // _TOKENS_PER_WORKER, 1)
        self.workers = Workers(self.threads, shares if self.path == "cpu" else 1)
        # On the fast paths the calling thread leaves the cores to the workers or the loaders.
        self.own_threads = self.threads if self.path == "plain" else 1

    def gradients(self, model: Seq2Seq, loss: Loss, pairs: EncodedPairs) -> Gradients:
        if self.path == "cpu":  # its kernels have the usual loss built in
            from nmt.training.cpu_gradients import CpuGradients

            targets = pairs.target.values
            return CpuGradients(model, self.settings, self.precision, self.workers, targets)
        plain = PlainGradients(model, loss, self.precision)
        if self.path == "cuda":
            from nmt.training.cuda_gradients import CudaGradients

            return CudaGradients(plain)
        return plain

    def describe(self) -> str:
        device, processes = self.device, self.team.size
        name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
        parts = [name, self.precision]
        parts += [f"{self.threads} threads"] * (device.type == "cpu" and self.threads > 1)
        parts += [f"{processes} processes"] * (processes > 1)
        return ", ".join(parts)


def choose_path(config: Config, device: torch.device) -> str:
    """`cpu` or `cuda` for that device's fast path, or else `plain`."""
    has_fast_path = {
        "cpu": has_kernels(config.model) and not config.consistency.is_on,
        "cuda": can_be_recorded(config.model),
    }
    return device.type if config.train.fast and has_fast_path.get(device.type) else "plain"
