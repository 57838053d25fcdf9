"""Word vectors by counting: positive pointwise mutual information, reduced by SVD.

The weights follow Levy, Goldberg and Dagan (2015), who take them from word2vec.
"""

from typing import Any

import numpy as np

from nmt.errors import UserError
from nmt.extras import require
from nmt.vectors.text import Text

_CONTEXT_POWER = 0.75  # without it, rare contexts get the highest scores
_WORDS_AT_ONCE = 1 << 22


def count_vectors(text: Text, vocabulary: np.ndarray, size: int, window: int) -> np.ndarray:
    """[vocabulary, size], or narrower if there are no more words than that."""
    scores = positive_pmi(cooccurrences(text, vocabulary, window))
    if not scores.nnz:
        raise UserError("No words occur together more often than by chance. Give more text.")
    start = np.random.default_rng(0).standard_normal(len(vocabulary))
    svds = _scipy("sparse.linalg").svds
    left, values, _ = svds(scores, min(size, len(vocabulary) - 1), v0=start)
    return (left * np.sqrt(values))[:, np.argsort(-values)].astype(np.float32)


def cooccurrences(text: Text, vocabulary: np.ndarray, window: int) -> Any:
    """A sparse [vocabulary, vocabulary] of words in one sentence. Nearer ones count for more."""
    sparse, shape = _scipy("sparse"), (len(vocabulary), len(vocabulary))
    row_of = np.full(len(text.words), -1, np.int32)
    row_of[vocabulary] = np.arange(len(vocabulary))
    rows = row_of[text.ids]
    sentences = np.repeat(np.arange(len(text.offsets) - 1, dtype=np.int32), np.diff(text.offsets))
    counts = sparse.csr_array(shape)
    for distance in range(1, window + 1):
        for start in range(0, len(rows) - distance, _WORDS_AT_ONCE):
            at = np.arange(start, min(start + _WORDS_AT_ONCE, len(rows) - distance))
            left, right = rows[at], rows[at + distance]
            kept = (sentences[at] == sentences[at + distance]) & (left >= 0) & (right >= 0)
            weights = np.full(kept.sum(), (window + 1 - distance) / window)
            counts += sparse.csr_array((weights, (left[kept], right[kept])), shape)
    return counts + counts.T


def positive_pmi(counts: Any) -> Any:
    totals = counts.sum(axis=1)
    contexts = totals**_CONTEXT_POWER
    scores = counts.tocoo(copy=True)
    expected = totals[scores.row] * contexts[scores.col] / contexts.sum()
    scores.data = np.log(scores.data / expected).clip(min=0)
    scores.eliminate_zeros()
    return scores.tocsr()


def _scipy(module: str) -> Any:
    return require(f"scipy.{module}", "vectors", "--method svd")
