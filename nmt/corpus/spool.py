"""Segmented pairs, kept on disk between the passes of `prepare`."""

import logging
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np

from nmt.corpus.sifting import SiftedBatch, SiftedPair

_BATCHES_PER_NOTE = 50


class JudgedBatch(NamedTuple):
    corpus: int
    pickled_rows: bytes
    verdicts: list[int]

    def rows(self) -> Iterator[tuple[int, SiftedPair]]:
        return zip(self.verdicts, pickle.loads(self.pickled_rows), strict=True)


class Spool:
    def __init__(self, file: IO[bytes], batches: Iterable[SiftedBatch]) -> None:
        """Write all the batches to `file`, a temporary one."""
        self._file = file
        self._index: list[tuple[int, int, int]] = []
        self.changes: Counter[str] = Counter()
        records, segmented = [], []
        for batch in batches:
            file.write(batch.rows)
            self._index.append((batch.corpus, len(batch.rows), len(batch.records)))
            records.append(batch.records)
            segmented.append(batch.segmented)
            self.changes += batch.changes
            if len(records) % _BATCHES_PER_NOTE == 0:
                logging.getLogger("nmt").info(f"Cleaned {sum(map(len, records)):,} pairs so far.")
        self.records = np.concatenate(records)
        self.segmented = all(each[0] for each in segmented), all(each[1] for each in segmented)

    def corpus_of_each_pair(self) -> np.ndarray:
        corpora, _, counts = np.array(self._index, np.int32).T
        return np.repeat(corpora, counts)

    def batches(self, verdicts: np.ndarray) -> Iterator[JudgedBatch]:
        self._file.seek(0)
        start = 0
        for corpus, size, count in self._index:
            share = verdicts[start : start + count].tolist()
            yield JudgedBatch(corpus, self._file.read(size), share)
            start += count
