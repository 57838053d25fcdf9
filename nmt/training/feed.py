"""Padded batches, as a process's share of each."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from nmt.augment.noise import Noise
from nmt.config.schema import TrainSettings
from nmt.corpus.batches import fetch, plan_batches
from nmt.corpus.prepared import EncodedPairs
from nmt.model.hardware import pick_threads
from nmt.model.padding import pad, shift_right
from nmt.tokens import EOS, PAD
from nmt.training.position import Position
from nmt.training.team import Team

_LOADING_PROCESSES = 4


class Batch(NamedTuple):
    source: Tensor  # [pairs, source length]
    previous: Tensor  # [pairs, target length]: what the decoder reads
    target: Tensor  # [pairs, target length]: what it should write


class Delivery(NamedTuple):
    batch: Sequence[Tensor]  # a Batch, and after it whatever else the loss needs
    # The rest describes the whole batch, of which this process may have a share.
    pairs: int
    tokens: int
    epoch: int
    number: int
    batches_in_epoch: int


class Feed(Dataset):
    def __init__(
        self, pairs: EncodedPairs, settings: TrainSettings, team: Team, noise: Noise | None = None
    ) -> None:
        self.pairs, self.settings, self.team, self.noise = pairs, settings, team, noise

    def __getitem__(self, plan: Any) -> Delivery:
        rng = plan.rng(self.settings.seed)
        pairs = fetch(self.pairs, plan, rng, self.settings.term_rate)
        if self.noise:
            pairs = [self.noise(source, target, rng) for source, target in pairs]
        # With more processes than pairs, some get a batch that has no token to learn.
        share = pairs[self.team.rank :: self.team.size] or [([EOS], [PAD])]
        source, target = map(pad, zip(*share, strict=True))
        batch = Batch(*map(torch.from_numpy, (source, shift_right(target), target)))
        return Delivery(batch, len(pairs), sum(len(ids) for _, ids in pairs), *plan[1:])


def deliver(
    feed: Dataset,
    pairs: EncodedPairs,
    settings: TrainSettings,
    position: Position,
    device: torch.device,
) -> Iterator[Delivery]:
    """The feed's batches of these pairs, from `position` on, without end."""
    start = position.epoch, position.batch
    plans = plan_batches(pairs, settings.batch_tokens, settings.seed, *start)
    if device.type != "cuda":
        yield from map(feed.__getitem__, plans)
        return
    # A GPU would wait for Python, so other processes prepare its batches ahead of it.
    yield from DataLoader(
        feed,
        None,
        sampler=plans,
        num_workers=min(pick_threads(settings.threads), _LOADING_PROCESSES),
        pin_memory=True,
        worker_init_fn=_ignore_ctrl_c,
    )


def _ignore_ctrl_c(worker: int) -> None:
    """The main process finishes its step and saves, and needs its batches until then."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setpgrp()  # torchrun sends SIGTERM to the whole group
