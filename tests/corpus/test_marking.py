import random
from collections import Counter

from nmt.corpus.marking import COUNT, TERM, VERBATIM, mark_pair
from nmt.tokens import MARK, SLOTS

SOURCE, TARGET = list(range(100, 108)), list(range(200, 208))


def test_copied_spans_are_always_marked_and_every_slot_is_taught():
    links = [(5, 6, 0, 2, COUNT), (1, 3, 6, 7, VERBATIM)]
    used = Counter()
    for seed in range(200):
        source, target = mark_pair(SOURCE, TARGET, links, random.Random(seed), term_rate=0)
        first, second = source[2], source[7]
        assert first < second
        assert source == [100, MARK, first, 103, 104, MARK, 105, second, 106, 107]
        assert target == [second, 202, 203, 204, 205, first, 207]
        used.update((first, second))
    assert used.keys() == set(SLOTS)
    assert {slot for slot, _ in used.most_common(2)} == {SLOTS[0], SLOTS[-1]}
    assert list(range(100, 108)) == SOURCE


def test_terms_are_marked_at_their_rate_and_mostly_with_their_words():
    rng = random.Random(0)
    sources = [mark_pair(SOURCE, TARGET, [(1, 2, 3, 4, TERM)], rng, 0.3)[0] for _ in range(2000)]
    marked = [source for source in sources if MARK in source]
    assert 540 < len(marked) < 660
    assert 0.7 < sum(101 in source for source in marked) / len(marked) < 0.95
