"""The first pass over a corpus: clean, filter and segment each pair, once."""

import pickle
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nmt.config.data import DataSettings
from nmt.corpus.filters import PairFilter, Verdict, digest, source_key
from nmt.corpus.read import Pair, read_pairs
from nmt.corpus.tables import RawPair
from nmt.errors import UserError
from nmt.languages import is_chinese
from nmt.text.chinese.dictionary import read_dictionary
from nmt.text.cleaning import Cleaner, run_steps
from nmt.text.pipeline import Pipeline, sentence_prefix
from nmt.text.presegmented import is_segmented
from nmt.text.words import Segmenter

BATCH_CHARACTERS = 200_000
_PAIRS_TO_JUDGE_SEGMENTING = 1000

# One record a pair: all that is kept in memory to find duplicates and to split the corpus.
RECORD = np.dtype([("verdict", "u1"), ("source", "u8"), ("pair", "u8")])

# Cleaned text holds no tab. One string a sentence pickles several times faster than a list.
WORD_BREAK = "\t"

SiftedPair = tuple[RawPair, str, str]  # as read, and the cleaned words of each side


class RawBatch(NamedTuple):
    corpus: int  # an index into the settings' `train`
    segmented: tuple[bool, bool]
    pairs: list[RawPair]


class SiftedBatch(NamedTuple):
    corpus: int
    segmented: tuple[bool, bool]
    records: np.ndarray
    rows: bytes  # pickled, since they go straight to a temporary file
    changes: Counter[str]


def split_words(joined: str) -> list[str]:
    return joined.split(WORD_BREAK) if joined else []


def read_corpus(corpus: str, settings: DataSettings) -> Iterator[Pair]:
    pairs = read_pairs(corpus, settings.src, settings.tgt, settings.encoding, settings.columns)
    first = next(pairs, None)
    if first is None:
        raise UserError(f"{corpus} holds no sentence pairs. Name a file that has some.")
    return chain([first], pairs)


def raw_batches(settings: DataSettings) -> Iterator[RawBatch]:
    for index, corpus in enumerate(settings.train):
        pairs = read_corpus(corpus, settings)
        head = list(islice(pairs, _PAIRS_TO_JUDGE_SEGMENTING))
        segmented = (
            is_chinese(settings.src) and is_segmented(pair.source for pair in head),
            is_chinese(settings.tgt) and is_segmented(pair.target for pair in head),
        )
        batch: list[RawPair] = []
        size = 0
        for source, target, line in chain(head, pairs):
            batch.append((source, target, line))
            size += len(source) + len(target)
            if size >= BATCH_CHARACTERS:
                yield RawBatch(index, segmented, batch)
                batch, size = [], 0
        if batch:
            yield RawBatch(index, segmented, batch)


def new_segmenters(settings: DataSettings) -> tuple[Segmenter, Segmenter]:
    if not (is_chinese(settings.src) or is_chinese(settings.tgt)) and (
        settings.dictionary or settings.segmenter != "jieba"
    ):
        raise UserError(
            "data.segmenter and data.dictionary are for Chinese, and the languages are "
            f"{settings.src} and {settings.tgt}. Leave them out."
        )

    def new(language: str) -> Segmenter:
        dictionary = None
        if settings.dictionary and is_chinese(language):
            cleaner = Cleaner(settings.clean, language, is_source=False)
            path = Path(settings.dictionary).expanduser()
            dictionary = read_dictionary(path, cleaner.keeping_words)
        return Segmenter(language, None, settings.segmenter, dictionary)

    return new(settings.src), new(settings.tgt)


class Sifter:
    def __init__(self, settings: DataSettings, given: Pipeline | None = None) -> None:
        """With a `given` pipeline, the words are those that it would find."""
        self._settings = settings
        self.segmenters = (
            (given.source.segmenter, given.target.segmenter) if given else new_segmenters(settings)
        )
        self._joins_sources = bool(given and given.source.cleaner.segmented)
        self._prefixes = sentence_prefix(settings.src), sentence_prefix(settings.tgt)
        self._filter = PairFilter(settings)

    def cleaners(self, segmented: tuple[bool, bool]) -> tuple[Cleaner, Cleaner]:
        settings, joins_sources = self._settings, segmented[0] or self._joins_sources
        return (
            Cleaner(settings.clean, settings.src, is_source=True, segmented=joins_sources),
            Cleaner(settings.clean, settings.tgt, is_source=False, segmented=segmented[1]),
        )

    def __call__(self, batch: RawBatch) -> SiftedBatch:
        cleaners = self.cleaners(batch.segmented)
        source_steps, target_steps = (cleaner.default_steps for cleaner in cleaners)
        source_extras, target_extras = (cleaner.optional_steps for cleaner in cleaners)
        changes: Counter[str] = Counter()
        records: list[tuple[int, int, int]] = []
        rows: list[SiftedPair] = []
        for pair in batch.pairs:
            source = run_steps(source_steps, pair[0], changes)
            target = run_steps(target_steps, pair[1], changes)
            # A pair is judged before the optional steps, which may leave little of its source.
            if verdict := self._filter(source, target):
                records.append((verdict, 0, 0))
                rows.append((pair, "", ""))
                continue
            key = source_key(source)
            if source_extras or target_extras:
                reduced = run_steps(source_extras, source, changes)
                source = reduced or cleaners[0].keeping_words(source)
                target = run_steps(target_extras, target, changes)
            records.append((Verdict.TRAIN, key, digest(f"{source}\t{target}")))
            rows.append((pair, self._words(0, source), self._words(1, target)))
        packed = np.array(records, RECORD), pickle.dumps(rows)
        return SiftedBatch(batch.corpus, batch.segmented, *packed, changes)

    def _words(self, side: int, text: str) -> str:
        return WORD_BREAK.join(self.segmenters[side](text and self._prefixes[side] + text))
