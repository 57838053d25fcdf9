"""Training pairs in batches of similar length. The same seed and epoch give the same batches."""

import random
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from nmt.corpus.marking import mark_pair
from nmt.corpus.prepared import EncodedPairs

# Pairs are sorted by length within pools of so many batches, which are then shuffled.
_POOL_BATCHES = 100


class Plan(NamedTuple):
    """One batch, before its pairs are fetched."""

    rows: np.ndarray
    epoch: int
    number: int
    batches_in_epoch: int

    def rng(self, seed: int) -> random.Random:
        """Other choices in each epoch, and the same ones in a resumed run."""
        return random.Random(f"{seed} {self.epoch} {self.number}")


def plan_batches(
    pairs: EncodedPairs, batch_tokens: int, seed: int, first_epoch: int = 0, first_number: int = 0
) -> Iterator[Plan]:
    """Batches without end, each of about `batch_tokens` target tokens."""
    for epoch in count(first_epoch):
        batches = _epoch(pairs, batch_tokens, np.random.default_rng([seed, epoch]))
        for number in range(first_number if epoch == first_epoch else 0, len(batches)):
            yield Plan(batches[number], epoch, number, len(batches))


def fetch(
    pairs: EncodedPairs, plan: Plan, rng: random.Random, term_rate: float
) -> Sequence[tuple[list[int], list[int]]]:
    """The planned pairs, with some of their terms marked."""
    return [
        mark_pair(
            pairs.source[row].tolist(),
            pairs.target[row].tolist(),
            pairs.links[row].tolist(),
            rng,
            term_rate,
        )
        for row in plan.rows.tolist()
    ]


def _epoch(pairs: EncodedPairs, batch_tokens: int, rng: np.random.Generator) -> list[np.ndarray]:
    lengths = pairs.target.lengths
    order = pairs.epoch_rows(rng)
    pool = np.cumsum(lengths[order]) // (_POOL_BATCHES * batch_tokens)
    order = order[np.lexsort((pairs.source.lengths[order], lengths[order], pool))]
    batch = np.cumsum(lengths[order]) // batch_tokens
    batches = np.split(order, np.flatnonzero(np.diff(batch)) + 1)
    return [batches[index] for index in rng.permutation(len(batches))]
