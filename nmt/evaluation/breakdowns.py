"""Where a system does well and badly: by the length of a sentence, and by how common a word is."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nmt.evaluation.bootstrap import estimate
from nmt.evaluation.metrics import Statistics

Bucket = dict[str, Any]

_WIDTHS = (2, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
_MOST_BUCKETS = 8
_FEWEST_LINES = 20  # BLEU on fewer is mostly noise
_FREQUENCIES = (0, 1, 10, 100, 1000)  # where each bucket starts


def by_length(lengths: Sequence[int], systems: Sequence[Statistics]) -> list[list[Bucket]]:
    """Each system's BLEU on the lines of each range of lengths."""
    sizes = np.array(lengths)
    tables: list[list[Bucket]] = [[] for _ in systems]
    for shortest, beyond in pairwise(_length_edges(sizes)):
        lines = np.flatnonzero((shortest <= sizes) & (sizes < beyond))
        bucket = {
            "from": shortest,
            "to": beyond - 1,
            "lines": len(lines),
            "mean_length": float(sizes[lines].mean()),
        }
        found = estimate([system.of_lines(lines) for system in systems])
        for table, bleu in zip(tables, found, strict=True):
            table.append(bucket | {"bleu": bleu.score, "bleu_interval": bleu.interval})
    return tables


def _length_edges(lengths: np.ndarray) -> list[int]:
    """Steps of a round width. A range with too few lines is joined to its neighbour."""
    long = np.percentile(lengths, 98)
    width = next((each for each in _WIDTHS if each * _MOST_BUCKETS >= long), _WIDTHS[-1])
    edges = [int(lengths.min())]
    for edge in range(width + 1, width * _MOST_BUCKETS, width):
        below, above = np.sum((edges[-1] <= lengths) & (lengths < edge)), np.sum(lengths >= edge)
        if min(below, above) >= _FEWEST_LINES:
            edges.append(edge)
    return [*edges, int(lengths.max()) + 1]


def by_frequency(
    outputs: Sequence[list[str]], references: Sequence[list[str]], frequencies: Counter[str]
) -> list[Bucket]:
    """How well words of each range of frequencies are produced, as compare-mt measures it."""
    matched: Counter[str] = Counter()
    for output, reference in zip(outputs, references, strict=True):
        matched.update((Counter(output) & Counter(reference)).elements())
    produced, expected = (
        Counter(word for line in lines for word in line) for lines in (outputs, references)
    )
    totals = np.zeros((len(_FREQUENCIES), 3), int)
    for column, counts in enumerate((matched, produced, expected)):
        for word, count in counts.items():
            totals[bisect_right(_FREQUENCIES, frequencies[word]) - 1, column] += count
    return [
        {
            "from": start,
            "to": beyond and beyond - 1,
            "words": wanted,
            "recall": 100 * right / wanted,
            "precision": 100 * right / written if written else None,
            "f1": 200 * right / (wanted + written),
        }
        for (start, beyond), (right, written, wanted) in zip(
            pairwise((*_FREQUENCIES, None)), totals.tolist(), strict=True
        )
        if wanted
    ]
