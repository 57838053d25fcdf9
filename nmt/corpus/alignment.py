"""Word alignment with IBM Model 1 (Brown et al. 1993), in both directions."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

_ITERATIONS = 5
# Unsmoothed, a rare word claims every word of its sentences (Moore 2004).
_SMOOTHING = 2.0
_MIN_POSTERIOR = 0.25
UNALIGNED = -1


class Tokens(NamedTuple):
    """The words of one side of a corpus, end to end."""

    words: list[str]
    types: np.ndarray  # the same number for the same word
    lengths: np.ndarray  # of the sentences

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "Tokens":
        words = list(chain.from_iterable(sentences))
        numbers: dict[str, int] = {}
        type_of = {
            word: numbers.setdefault(word.strip().lower(), len(numbers))
            for word in dict.fromkeys(words)
        }
        types = np.fromiter(map(type_of.__getitem__, words), np.int64, len(words))
        return cls(words, types, np.fromiter(map(len, sentences), np.int64, len(sentences)))

    def sentence_of_each(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)


class Alignment(NamedTuple):
    """For each token of one side, the likeliest token of the other, and its probability."""

    partner: np.ndarray
    posterior: np.ndarray


def align(source: Tokens, target: Tokens) -> tuple[Alignment, Alignment]:
    """The alignments of the source's tokens and of the target's."""
    # A cell is a source token and a target token of the same pair.
    sentence = source.sentence_of_each()
    widths = target.lengths[sentence]
    target_starts = (np.cumsum(target.lengths) - target.lengths)[sentence]
    in_source = np.repeat(np.arange(len(widths)), widths)
    in_target = np.arange(widths.sum()) + (target_starts - np.cumsum(widths) + widths)[in_source]
    stride = len(target.types) + 1
    pairs, pair_of_cell = np.unique(
        source.types[in_source] * stride + target.types[in_target], return_inverse=True
    )
    source_types, target_types = np.divmod(pairs, stride)
    return (
        _explain(source.types, in_source, in_target, pair_of_cell, target_types),
        _explain(target.types, in_target, in_source, pair_of_cell, source_types),
    )


def _explain(
    types: np.ndarray,
    token: np.ndarray,
    cause: np.ndarray,
    pair: np.ndarray,
    cause_types: np.ndarray,
) -> Alignment:
    """Expectation maximisation of p(token | cause). `token`, `cause` and `pair` are by cell."""
    translation = np.ones(len(cause_types))
    from_nothing = np.ones(len(types))
    for _ in range(_ITERATIONS):
        posterior = translation[pair]
        totals = np.bincount(token, posterior, len(types)) + from_nothing
        posterior /= totals[token]
        counts = np.bincount(pair, posterior, len(cause_types))
        translation = counts / (np.bincount(cause_types, counts) + _SMOOTHING)[cause_types]
        unexplained = np.bincount(types, from_nothing / totals)
        from_nothing = (unexplained / unexplained.sum())[types]
    likely = np.flatnonzero(posterior > _MIN_POSTERIOR)
    best = np.zeros(len(types))
    np.maximum.at(best, token[likely], posterior[likely])
    likeliest = likely[posterior[likely] == best[token[likely]]]
    partner = np.full(len(types), UNALIGNED)
    partner[token[likeliest]] = cause[likeliest]
    return Alignment(partner, best)
