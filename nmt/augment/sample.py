"""The part of a corpus that noise learns from, so that its set-up stays quick at any size."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nmt.augment.words import Words, segmented
from nmt.corpus.prepared import EncodedPairs
from nmt.text.pipeline import Pipeline

_MAX_SOURCE_TOKENS = 400_000


class Sample:
    def __init__(
        self, pipeline: Pipeline, pairs: EncodedPairs, untranslated: Sequence[list[int]] = ()
    ) -> None:
        self.pipeline, self._pairs = pipeline, pairs
        share = min(1, _MAX_SOURCE_TOKENS / max(len(pairs.source.values), 1))
        self._rows = np.linspace(0, len(pairs) - 1, int(share * len(pairs)), dtype=int).tolist()
        self._sources = [*(pairs.source[row].tolist() for row in self._rows), *untranslated]
        self.words = Words(pipeline.source, self._sources)

    @cached_property
    def sentences(self) -> list[list[str]]:
        """The words of each source."""
        return list(map(self.words.texts, self._sources))

    def word_pairs(self) -> list[tuple[list[str], list[str]]]:
        side = self.pipeline.target
        targets = (segmented(side, self._pairs.target[row].tolist()) for row in self._rows)
        return list(zip(self.sentences, targets, strict=False))
