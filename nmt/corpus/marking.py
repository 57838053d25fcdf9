"""Teach the model to carry spans, by marking linked stretches of a training pair as slots."""

import random
from collections.abc import Sequence
from operator import itemgetter

from nmt.tokens import MARK, SLOTS

# The kinds of link. The first two are spans at translation time, so they are always marked.
VERBATIM, NUMBER, SPELLED_NUMBER, TERM = range(4)

# Small corpora have few digits, so `three` stands in for `3`, though not always: it must also be
# learnt as a word.
_SPELLED_NUMBER_RATE = 0.3
_FURTHER_TERM_RATE = 0.4
# Few corpora have URLs or emoji. A term with its words hidden teaches the same form.
_BARE_RATE = 0.15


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
    # Slots follow each other in the source, as in translation, but start anywhere to teach all.
    first = rng.randrange(len(SLOTS))
    chosen.sort(key=itemgetter(0))
    marks = [(*link, SLOTS[(first + n) % len(SLOTS)]) for n, link in enumerate(chosen)]
    source, target = list(source), list(target)
    for start, end, _, _, kind, slot in reversed(marks):
        is_bare = kind == VERBATIM or (kind == TERM and rng.random() < _BARE_RATE)
        source[start:end] = [MARK, slot] if is_bare else [MARK, *source[start:end], slot]
    for _, _, start, end, _, slot in sorted(marks, key=itemgetter(2), reverse=True):
        target[start:end] = [slot]
    return source, target


def _choose(
    links: Sequence[Sequence[int]], rng: random.Random, term_rate: float
) -> list[Sequence[int]]:
    chosen, terms = [], []
    for link in links:
        kind = link[4]
        if kind == TERM:
            terms.append(link)
        elif kind != SPELLED_NUMBER or rng.random() < _SPELLED_NUMBER_RATE:
            chosen.append(link)
    rate = term_rate
    while terms and rng.random() < rate:
        chosen.append(terms.pop(rng.randrange(len(terms))))
        rate = _FURTHER_TERM_RATE
    return chosen
