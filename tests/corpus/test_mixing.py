from itertools import islice

from nmt.corpus.batches import plan_batches
from nmt.corpus.mixing import mix
from nmt.corpus.prepared import PreparedData
from nmt.tokens import BOS


def test_a_synthetic_pair_is_tagged_and_keeps_its_links(small_data):
    pairs = PreparedData.load(small_data).train
    mixed = mix(pairs, pairs, 1)
    assert len(pairs.links.values)
    for row in range(len(pairs)):
        real, tagged = mixed.source[row].tolist(), mixed.source[len(pairs) + row].tolist()
        assert tagged == [BOS, *real] == [BOS, *pairs.source[row]]
        assert mixed.target[len(pairs) + row].tolist() == pairs.target[row].tolist()
        for ours, theirs in zip(mixed.links[len(pairs) + row], pairs.links[row], strict=True):
            assert tagged[ours[0] : ours[1]] == real[theirs[0] : theirs[1]]
            assert ours[2:].tolist() == theirs[2:].tolist()


def test_an_epoch_has_every_real_pair_and_other_synthetic_ones(small_data):
    pairs = PreparedData.load(small_data).train
    epochs = [
        sorted(plan.rows.tolist())
        for plan in islice(plan_batches(mix(pairs, pairs, 0.5), 10**7, seed=1), 2)
    ]
    for rows in epochs:
        assert rows[: len(pairs)] == list(range(len(pairs)))
        assert len(set(rows)) == len(rows) == len(pairs) + round(len(pairs) / 2)
    assert epochs[0] != epochs[1]
