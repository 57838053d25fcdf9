from itertools import islice

import numpy as np
import pytest

from nmt.corpus.batches import fetch, plan_batches
from nmt.corpus.prepared import PreparedData
from nmt.model.padding import pad
from nmt.tokens import MARK, PAD


@pytest.fixture(scope="module")
def pairs(small_data):
    return PreparedData.load(small_data).train


def epoch(pairs, batch_tokens, seed=1, number=0):
    count = next(plan_batches(pairs, batch_tokens, seed, number)).batches_in_epoch
    return list(islice(plan_batches(pairs, batch_tokens, seed, number), count))


@pytest.mark.parametrize("batch_tokens", [1, 50, 400, 10**7])
def test_an_epoch_has_every_pair_once(pairs, batch_tokens):
    rows = np.concatenate([plan.rows for plan in epoch(pairs, batch_tokens)])
    assert sorted(rows) == list(range(len(pairs)))


def test_batches_are_of_the_size_asked_with_little_padding(pairs):
    targets = [pad([pairs.target[row] for row in plan.rows]) for plan in epoch(pairs, 400)]
    tokens = [(target != PAD).sum() for target in targets]
    assert np.median(tokens) == pytest.approx(400, abs=10)
    assert sum(tokens) > 0.9 * sum(target.size for target in targets)


def test_the_order_follows_the_seed_and_the_epoch(pairs):
    orders = [epoch(pairs, 400, *key)[0].rows.tolist() for key in ((1, 0), (1, 0), (2, 0), (1, 1))]
    assert [order == orders[0] for order in orders] == [True, True, False, False]


def test_the_term_rate_sets_how_many_pairs_are_marked(pairs):
    [plan] = epoch(pairs, 10**7)
    marked = [
        sum(MARK in source for source, _ in fetch(pairs, plan, plan.rng(1), x)) for x in (0, 0.3, 1)
    ]
    assert marked[0] < marked[1] < marked[2]
