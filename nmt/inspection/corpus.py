"""Figures that describe one side of a prepared corpus."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nmt.corpus.prepared import PreparedData, Ragged
from nmt.text.pipeline import Side

# Segmenting is the slow part, and so many sentences give a share to within a point.
_SAMPLE_SIZE = 10_000
_BINS = 12


class Coverage(NamedTuple):
    """How the vocabulary spells running words. The shares add up to one."""

    words: int
    whole: float
    in_pieces: float
    in_bytes: float
    unknown: float


def training_ids(data: PreparedData, side: Side) -> Ragged:
    return data.train.source if side is data.pipeline.source else data.train.target


def training_sample(data: PreparedData, side: Side) -> list[str]:
    """Cleaned sentences from all over the training pairs."""
    ids = training_ids(data, side)
    rows = np.linspace(0, len(ids), min(len(ids), _SAMPLE_SIZE), endpoint=False, dtype=int)
    return [side.decode(ids[row].tolist()) for row in rows]


def cleaned_splits(data: PreparedData, side: Side) -> dict[str, list[str]]:
    splits = {"train": training_sample(data, side)}
    for name, split in (("dev", data.dev), ("test", data.test)):
        texts = split.sources if side is data.pipeline.source else split.references
        splits[name] = list(map(side.clean, texts[:_SAMPLE_SIZE]))
    return splits


def coverage(side: Side, sentences: Iterable[str]) -> Coverage:
    words = Counter(
        word for text in sentences for word in side.words(side.prefix + text) if word.strip()
    )
    whole = in_bytes = unknown = 0
    for word, times in words.items():
        ids = side.encode_word(word)
        if ids[0] in side.subwords.unknown_ids:
            unknown += times
        elif any(id_ in side.subwords.byte_ids for id_ in ids):
            in_bytes += times
        elif len(ids) == 1:
            whole += times
    total = words.total()
    in_pieces = total - whole - in_bytes - unknown
    shares = (count / max(total, 1) for count in (whole, in_pieces, in_bytes, unknown))
    return Coverage(total, *shares)


def length_histogram(*sides: Ragged) -> list[tuple[range, list[int]]]:
    """For each range of lengths in tokens, how many sentences of each side have one of them."""
    longest = max(int(side.lengths.max()) for side in sides)
    width = math.ceil(longest / _BINS)
    starts = range(1, longest + 1, width)
    counts = [np.bincount((side.lengths - 1) // width, minlength=len(starts)) for side in sides]
    return [
        (range(start, min(start + width, longest + 1)), [int(each[bin_]) for each in counts])
        for bin_, start in enumerate(starts)
    ]
