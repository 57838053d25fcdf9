"""Drawing each token at random from the likeliest few (Edunov et al. 2018)."""

from zlib import crc32

import numpy as np

from nmt.tokens import PAD

CHOICES = 10


def random_numbers(seed: int, source: np.ndarray, steps: int) -> np.ndarray:
    """[sentences, steps], uniform. A row depends on the seed and its sentence, not on the batch."""
    seeds = ([seed, crc32(row[row != PAD].tobytes())] for row in source)
    return np.stack([np.random.default_rng(each).random(steps) for each in seeds])


def draw(log_probs: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """A column for each row: one of its `CHOICES` best, in proportion to their probabilities."""
    columns = np.argsort(-log_probs, axis=1, kind="stable")[:, :CHOICES]
    best = np.take_along_axis(log_probs, columns, axis=1).astype(float)
    mass = np.exp(best - best[:, :1]).cumsum(axis=1)
    drawn = (mass < uniform[:, None] * mass[:, -1:]).sum(axis=1)
    return columns[np.arange(len(columns)), drawn]
