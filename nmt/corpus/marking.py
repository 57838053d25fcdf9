"""Teach the model to carry spans, by marking linked stretches of a training pair as slots."""

import random
from collections.abc import Sequence
from operator import itemgetter

from nmt.text.spans import assign_slots
from nmt.tokens import MARK, SLOTS

# The start and end in the source, the start and end in the target, and the kind.
Link = tuple[int, int, int, int, int]

# The kinds of link. The first three are spans at translation time, so they are always marked.
VERBATIM, AMOUNT, COUNT, SPELLED_COUNT, TERM = range(5)
# Where one target piece is a number and its measure word (`三个`), the measure word must stay. Its
# id, times this, is then added to the kind.
KINDS = 5

# Small corpora have few digits, so `three` stands in for `3`, though not always: it must also be
# learnt as a word.
_SPELLED_COUNT_RATE = 0.5
_FURTHER_TERM_RATE = 0.4
# Few corpora have URLs or emoji. A term with its words hidden teaches the same form.
_BARE_RATE = 0.15
_SKIP_RATE = 0.55


def mark_pair(
    source: list[int],
    target: list[int],
    links: Sequence[Sequence[int]],
    rng: random.Random,
    term_rate: float,
) -> tuple[list[int], list[int]]:
    """The pair with some links written `MARK words SLOT` in the source and `SLOT` in the target.

    Links are those of `find_links`, which overlap on neither side.
    """
    chosen = _choose(links, rng, term_rate)
    if not chosen:
        return source, target
    chosen.sort(key=itemgetter(0))
    # Translation takes the slots in order. Skipping some at times teaches the later ones too.
    are_counts = [link[4] % KINDS in (COUNT, SPELLED_COUNT) for link in chosen]
    skipped, room = 0, (len(SLOTS) - len(chosen)) // len(set(are_counts))
    while skipped < room and rng.random() < _SKIP_RATE:
        skipped += 1
    slots = assign_slots(are_counts, skipped)
    marks = [(*link, slot) for link, slot in zip(chosen, slots, strict=True)]
    source, target = list(source), list(target)
    for start, end, _, _, kind, slot in reversed(marks):
        is_bare = kind == VERBATIM or (kind == TERM and rng.random() < _BARE_RATE)
        source[start:end] = [MARK, slot] if is_bare else [MARK, *source[start:end], slot]
    for _, _, start, end, kind, slot in sorted(marks, key=itemgetter(2), reverse=True):
        target[start:end] = [slot, kind // KINDS] if kind >= KINDS else [slot]
    return source, target


def _choose(
    links: Sequence[Sequence[int]], rng: random.Random, term_rate: float
) -> list[Sequence[int]]:
    chosen, terms = [], []
    for link in links:
        kind = link[4] % KINDS
        if kind == TERM:
            terms.append(link)
        elif kind != SPELLED_COUNT or rng.random() < _SPELLED_COUNT_RATE:
            chosen.append(link)
    rate = term_rate
    while terms and rng.random() < rate:
        chosen.append(terms.pop(rng.randrange(len(terms))))
        rate = _FURTHER_TERM_RATE
    return chosen
