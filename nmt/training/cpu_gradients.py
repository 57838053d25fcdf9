"""Gradients on the CPU: each worker thread takes a share of the batch, without its padding."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from nmt.config.schema import TrainSettings
from nmt.fast.candidates import Candidates, sample_candidates, whole_vocabulary
from nmt.fast.packed_loss import packed_loss
from nmt.fast.workers import Workers
from nmt.model.seq2seq import Seq2Seq
from nmt.tokens import PAD
from nmt.training.gradients import Computed, Seed, seed_torch
from nmt.training.guessing import mix_in_predictions
from nmt.training.optimizer import balanced_groups

_COUNTED_TOKENS = 2_000_000


class CpuGradients:
    def __init__(
        self,
        model: Seq2Seq,
        settings: TrainSettings,
        precision: str,
        workers: Workers,
        target_ids: np.ndarray,
    ) -> None:
        self.model, self.settings, self.workers = model, settings, workers
        counted = target_ids[:: len(target_ids) // _COUNTED_TOKENS + 1]
        self.counts = np.bincount(counted, minlength=len(model.decoder.output_bias))
        # The optimiser needs fp32 weights, so bf16 works on a copy that follows them.
        self.twin = copy.deepcopy(model).bfloat16() if precision == "bf16" else model
        self.weights, self.twin_weights = list(model.parameters()), list(self.twin.parameters())
        self.groups = balanced_groups(self.weights, workers.count)

    def __call__(self, batch: Sequence[Tensor], seed: Seed) -> Computed:
        source, previous, target = batch
        if (target == PAD).all():
            return torch.zeros(2), [torch.zeros_like(weight) for weight in self.weights]
        if self.twin is not self.model:
            self.twin.set_dropout(self.model.decoder.dropout.probability)
            self.workers.map(self._refresh_twin, self.groups)
        seed_torch(seed, self.model.device)
        ratio = self.settings.teacher_forcing
        previous = mix_in_predictions(self.model, source, previous, ratio)
        count = min(self.workers.count, len(previous))

        def compute(share: int) -> Computed:
            ids = tuple(x.numpy()[share::count] for x in (source, previous, target))
            rng = np.random.default_rng([*seed, share])
            candidates = self._candidates(np.append(ids[1:], PAD), rng)
            losses = packed_loss(self.twin, ids, candidates, self.settings.label_smoothing, rng)
            return losses.detach(), list(torch.autograd.grad(losses[0], self.twin_weights))

        losses, shares = zip(*self.workers.map(compute, range(count)), strict=True)
        totals = list(shares[0])

        def add_up(group: list[int]) -> None:
            for index in group:
                totals[index] = totals[index].float().to_dense().contiguous()
                for share in shares[1:]:
                    totals[index] += share[index].float()

        self.workers.map(add_up, self.groups)
        return torch.stack(losses).sum(dim=0), totals

    def _candidates(self, needed: np.ndarray, rng: np.random.Generator) -> Candidates:
        if extra := self.settings.softmax_sample:
            return sample_candidates(needed, self.counts, extra, rng)
        return whole_vocabulary(len(self.counts))

    def _refresh_twin(self, group: list[int]) -> None:
        for index in group:
            self.twin_weights[index].data.copy_(self.weights[index].data)
