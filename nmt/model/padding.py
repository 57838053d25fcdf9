"""Sentences of ids as the arrays that the network reads."""

from collections.abc import Sequence

import numpy as np

from nmt.tokens import BOS, PAD


def pad(sentences: Sequence[Sequence[int]]) -> np.ndarray:
    """Sentences of ids as one array [batch, longest]."""
    lengths = np.fromiter(map(len, sentences), dtype=np.int64)
    padded = np.full((len(sentences), lengths.max()), PAD, dtype=np.int64)
    padded[np.arange(padded.shape[1]) < lengths[:, None]] = [
        token for sentence in sentences for token in sentence
    ]
    return padded


def shift_right(target: np.ndarray) -> np.ndarray:
    """What the decoder reads in order to predict the padded `target`."""
    return np.concatenate([np.full_like(target[:, :1], BOS), target[:, :-1]], axis=1)
