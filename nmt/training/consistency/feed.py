"""Batches that also carry untranslated sentences, clean and noised."""

import random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import pad as widen
from torch.utils.data import Dataset

from nmt.augment.noise import Noise
from nmt.corpus.prepared import Ragged
from nmt.model.padding import pad
from nmt.tokens import PAD
from nmt.training.feed import Delivery, Feed

# A pair's companion is one of about this share of the sentences, those nearest to it in length.
_WINDOW = 0.1


class UntranslatedFeed(Dataset):
    def __init__(self, feed: Feed, sentences: Ragged, noise: Noise) -> None:
        self.feed, self.sentences, self.noise = feed, sentences, noise
        self.by_length = np.argsort(sentences.lengths, kind="stable")
        self.lengths = sentences.lengths[self.by_length]

    def __getitem__(self, plan: Any) -> Delivery:
        delivery = self.feed[plan]
        source, previous, target = delivery.batch
        seed = self.feed.settings.seed, plan.epoch, plan.number, self.feed.team.rank
        rng = random.Random(f"untranslated {seed}")
        clean = [self._near(length, rng) for length in (source != PAD).sum(dim=1).tolist()]
        noised = [self.noise.source(ids, rng) for ids in clean]
        # All sources get one width, so that they can be blended.
        both = torch.from_numpy(pad(clean + noised))
        width = max(source.size(1), both.size(1))
        source, both = (widen(x, (0, width - x.size(1)), value=PAD) for x in (source, both))
        return delivery._replace(batch=(source, previous, target, *both.chunk(2)))

    def _near(self, length: int, rng: random.Random) -> list[int]:
        margin = int(len(self.lengths) * _WINDOW / 2) + 1
        first, end = self.lengths.searchsorted([length, length + 1])
        place = rng.randrange(max(first - margin, 0), min(end + margin, len(self.lengths)))
        return self.sentences[self.by_length[place]].tolist()
