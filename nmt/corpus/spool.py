"""Segmented pairs, kept on disk between the passes of `prepare`."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from nmt.corpus.sifting import SiftedBatch


class Spool:
    def __init__(self, file: IO[bytes], batches: Iterable[SiftedBatch]) -> None:
        """Write all the batches to `file`, a temporary one."""
        self._file = file
        self._index: list[tuple[int, int, int]] = []
        self.changes: Counter[str] = Counter()
        records = []
        for batch in batches:
            file.write(batch.rows)
            self._index.append((batch.corpus, len(batch.rows), len(batch.records)))
            records.append(batch.records)
            self.changes += batch.changes
        self.records = np.concatenate(records)

    def corpus_of_each_pair(self) -> np.ndarray:
        corpora, _, counts = np.array(self._index, np.int32).T
        return np.repeat(corpora, counts)

    def batches(self, verdicts: np.ndarray) -> Iterator[tuple[int, bytes, list[int]]]:
        """Each batch's corpus, its pickled rows, and their share of `verdicts`."""
        self._file.seek(0)
        start = 0
        for corpus, size, count in self._index:
            yield corpus, self._file.read(size), verdicts[start : start + count].tolist()
            start += count

    def rows(self, verdicts: np.ndarray) -> Iterator[tuple[int, int, int, list[str], list[str]]]:
        """Each pair's corpus, verdict, line number, source words and target words."""
        for corpus, rows, batch_verdicts in self.batches(verdicts):
            for verdict, row in zip(batch_verdicts, pickle.loads(rows), strict=True):
                yield corpus, verdict, *row
