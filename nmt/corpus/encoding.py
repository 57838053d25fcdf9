"""The last pass: the words of the training pairs to ids on disk."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nmt.corpus.filters import Verdict
from nmt.corpus.lexicon import Lexicon
from nmt.corpus.links import find_links
from nmt.corpus.prepared import ARRAYS, VALUE, array_paths
from nmt.corpus.sifting import split_words
from nmt.corpus.spool import JudgedBatch
from nmt.files.atomic import atomic_writer
from nmt.text.pipeline import Pipeline
from nmt.tokens import EOS


class EncodedBatch(NamedTuple):
    arrays: list[bytes]  # the values and then the lengths, of each of ARRAYS
    truncated: int


@dataclass(frozen=True)
class PairEncoder:
    pipeline: Pipeline
    lexicon: Lexicon

    def __call__(self, batch: JudgedBatch) -> EncodedBatch:
        pipeline, (source_limit, target_limit) = self.pipeline, self.pipeline.max_lengths
        sources, targets, all_links, truncated = [], [], [], 0
        for verdict, (_, joined_source, joined_target) in batch.rows():
            if verdict != Verdict.TRAIN:
                continue
            source_words, target_words = split_words(joined_source), split_words(joined_target)
            source = pipeline.source.encode_words(source_words)
            target = pipeline.target.encode_words(target_words)
            links = find_links(pipeline, self.lexicon, source_words, target_words)
            source.append(EOS)
            target.append(EOS)
            if len(source) > source_limit or len(target) > target_limit:
                truncated += 1
                # A cut target has no end token: the model must not learn to stop mid-sentence.
                source, target = [*source[:-1][: source_limit - 1], EOS], target[:target_limit]
                links = [
                    link for link in links if link[1] < source_limit and link[3] <= target_limit
                ]
            sources.append(source)
            targets.append(target)
            all_links.append(links)
        return EncodedBatch([*_pack(sources), *_pack(targets), *_pack(all_links)], truncated)


def write_arrays(batches: Iterable[EncodedBatch], out: Path) -> int:
    """Returns how many pairs were truncated."""
    truncated = 0
    with ExitStack() as stack:
        paths = [path for name in ARRAYS for path in array_paths(out, name)]
        files = [stack.enter_context(atomic_writer(path)) for path in paths]
        for batch in batches:
            truncated += batch.truncated
            for file, content in zip(files, batch.arrays, strict=True):
                file.write(content)
    return truncated


def _pack(rows: list[list]) -> tuple[bytes, bytes]:
    values, lengths = list(chain.from_iterable(rows)), list(map(len, rows))
    return np.array(values, VALUE).tobytes(), np.array(lengths, VALUE).tobytes()
