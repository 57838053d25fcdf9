"""A sampled softmax: the output layer is scored on a part of the vocabulary."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray


class Candidates(NamedTuple):
    tokens: ndarray  # ascending, so that the padding token keeps its id
    # How many tokens each stands for. A sum over the candidates with these weights is an unbiased
    # estimate of the sum over the vocabulary.
    weights: ndarray


def whole_vocabulary(size: int) -> Candidates:
    return Candidates(np.arange(size), np.ones(size, np.float32))


def sample_candidates(
    needed: ndarray, counts: ndarray, extra: int, rng: np.random.Generator
) -> Candidates:
    """The `needed` tokens and about `extra` others, by priority sampling (Duffield et al. 2007).

    `counts` says how often each token occurs in training.
    """
    importance = np.sqrt(counts + 1.0)
    importance[needed] = np.inf
    size = np.isinf(importance).sum() + extra
    size += -size % 64  # few shapes
    if size >= len(counts):
        return whole_vocabulary(len(counts))
    priorities = importance / (1 - rng.random(len(counts)))
    threshold = np.partition(priorities, -size - 1)[-size - 1]
    tokens = np.flatnonzero(priorities > threshold)
    return Candidates(tokens, np.maximum(threshold / importance[tokens], 1).astype(np.float32))
