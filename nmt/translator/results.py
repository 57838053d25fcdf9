"""What a translator returns, and how the results for a line's sentences make the line's."""

from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter
from typing import Any, NamedTuple

from nmt.text.document import join_sentences


class Candidate(NamedTuple):
    text: str
    score: float  # log-probability / length ** length_penalty, averaged over the sentences


class Alignment(NamedTuple):
    """Where the model looked in one sentence."""

    source: list[str]  # subwords with their spaces; a term, number or address is one unit
    target: list[str]
    weights: list[list[float]]  # [target][source]; each row sums to one


class Translation(NamedTuple):
    text: str
    score: float
    cut_off: bool  # the length limit ended a sentence, not the model
    forced: bool  # search had to put in a term, number or address that the model left out
    nbest: list[Candidate]  # best first
    alignments: list[Alignment]  # one for each sentence, if asked for


def join(sentences: Sequence[Translation], language: str, nbest: int) -> Translation:
    if not sentences:
        return Translation("", 0.0, False, False, [Candidate("", 0.0)] * nbest, [])
    if len(sentences) == 1:
        return sentences[0]
    # A choice is linked to the one before it, since copying them would take quadratic time.
    paths: list[tuple[float, Any]] = [(0.0, None)]
    for sentence in sentences:
        longer = [
            (total + candidate.score, (path, candidate.text))
            for total, path in paths
            for candidate in sentence.nbest
        ]
        paths = nlargest(nbest, longer, key=itemgetter(0))
    candidates = [
        Candidate(join_sentences(_texts_along(path), language), total / len(sentences))
        for total, path in paths
    ]
    return Translation(
        *candidates[0],
        any(sentence.cut_off for sentence in sentences),
        any(sentence.forced for sentence in sentences),
        candidates,
        [alignment for sentence in sentences for alignment in sentence.alignments],
    )


def _texts_along(path: Any) -> list[str]:
    texts = []
    while path:
        path, text = path
        texts.append(text)
    return texts[::-1]
