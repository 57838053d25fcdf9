"""Words as points: neighbours, analogies and principal components."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Neighbours = list[tuple[str, float]]  # words and their cosines, nearest first

_SCORES_AT_ONCE = 1 << 23


@dataclass(frozen=True, eq=False)
class Vectors:
    words: list[str]  # distinct, and as a rule the commonest first
    matrix: np.ndarray  # [words, width], float32

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def directions(self) -> np.ndarray:
        return unit_rows(self.matrix)

    def row(self, word: str) -> int | None:
        return next((self._rows[form] for form in spellings(word) if form in self._rows), None)

    def nearest(self, words: Sequence[str], count: int) -> list[Neighbours]:
        """For each word, the closest others. A word that has no vector has none."""
        rows = list(map(self.row, words))
        known = [row for row in dict.fromkeys(rows) if row is not None]
        step = max(1, _SCORES_AT_ONCE // max(1, len(self.words)))
        found: dict[int | None, Neighbours] = {None: []}
        for start in range(0, len(known), step):
            block = known[start : start + step]
            for row, cosines in zip(block, self.directions[block] @ self.directions.T, strict=True):
                found[row] = self._best(cosines, [row], count)
        return [found[row] for row in rows]

    def analogy(self, a: str, b: str, c: str, count: int) -> Neighbours:
        """What is to `c` as `b` is to `a`: the words nearest to b - a + c (Mikolov et al. 2013)."""
        rows = [row for row in map(self.row, (a, b, c)) if row is not None]
        if len(rows) < 3:
            return []
        point = np.array([[-1, 1, 1]], np.float32) @ self.directions[rows]
        return self._best(self.directions @ unit_rows(point)[0], rows, count)

    def _best(self, cosines: np.ndarray, asked: list[int], count: int) -> Neighbours:
        size = min(count + len(asked), len(cosines))
        best = np.sort(np.argpartition(-cosines, size - 1)[:size])
        best = best[np.argsort(-cosines[best], kind="stable")]
        return [(self.words[row], float(cosines[row])) for row in best if row not in asked][:count]


def spellings(word: str) -> tuple[str, ...]:
    """What to look for, best first: many files are in lower case, and some have only `Paris`."""
    return word, word.lower(), word.capitalize()


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Each row at length 1. A row of zeros stays as it is."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def principal_components(matrix: np.ndarray, count: int) -> np.ndarray:
    """The centred rows along at most `count` of their axes, the widest first."""
    centred = matrix - matrix.mean(axis=0, dtype=np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    is_real = variances > 1e-9 * variances[-1]  # the others hold only rounding errors
    axes = axes[:, is_real][:, ::-1][:, :count]
    # An axis may point either way, and LAPACK's choice differs between machines.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return centred @ axes
