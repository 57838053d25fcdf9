"""A batch without its padding."""

from itertools import pairwise

import numpy as np

from nmt.tokens import PAD

ROW_MULTIPLE = 16


class Packing:
    """Tokens in time-major order, longest sentence first, so that each step is a run of rows.

    The token at `position` of the sentence of `rank` is in row `offsets[position] + rank`.
    Idle rows at the end round the total up to `multiple`: oneDNN compiles a routine for each
    new matrix shape.
    """

    def __init__(self, padded: np.ndarray, multiple: int = 1) -> None:
        lengths = (padded != PAD).sum(axis=1)
        self.order = np.argsort(-lengths, kind="stable")  # rank to sentence
        self.rank = np.argsort(self.order)  # sentence to rank
        self.lengths = lengths[self.order]
        present = np.arange(self.lengths[0])[:, None] < self.lengths
        self._positions, self._ranks = np.nonzero(present)
        self.offsets = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
        starts = self.offsets.tolist()
        self.steps = [slice(*bounds) for bounds in pairwise(starts)]
        self.size = -(-starts[-1] // multiple) * multiple

    def pack(self, padded: np.ndarray) -> np.ndarray:
        return self._with_idle_rows(padded[self.order[self._ranks], self._positions], PAD)

    def mirrored_rows(self) -> np.ndarray:
        """The reordering that reverses each sentence."""
        rows = np.arange(self.size)
        from_the_end = self.lengths[self._ranks] - 1 - self._positions
        rows[: len(from_the_end)] = self.offsets[from_the_end] + self._ranks
        return rows

    def last_rows(self) -> np.ndarray:
        return self.offsets[self.lengths - 1] + np.arange(len(self.lengths))

    def previous_rows(self) -> np.ndarray:
        """Each row's predecessor, in an array that has each sentence's start before the rows."""
        starts = np.concatenate([[0], self.offsets + len(self.lengths)])
        return self._with_idle_rows(starts[self._positions] + self._ranks, 0)

    def _with_idle_rows(self, values: np.ndarray, fill: int) -> np.ndarray:
        return np.concatenate([values, np.full(self.size - len(values), fill)])
