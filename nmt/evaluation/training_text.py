"""What an evaluation needs to know of the training data, from one pass over it."""

import json
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import safetensors.numpy

from nmt.corpus.filters import source_key
from nmt.errors import UserError
from nmt.evaluation.words import count_words
from nmt.files.atomic import write_bytes
from nmt.text.normalize import one_line

if TYPE_CHECKING:
    from nmt.corpus.prepared import HeldOut, PreparedData

FORMAT = 1
IMPRINT = "imprint.safetensors"
_BATCH_PAIRS = 10_000


class TrainingText(NamedTuple):
    seen: frozenset[int]  # the test lines that it holds, whatever their case and punctuation
    word_counts: Counter[str]


@dataclass(frozen=True)
class Imprint:
    """Of the training pairs. A run keeps this, since its data may be anywhere, or gone."""

    digests: np.ndarray  # of the sentences of one side
    word_counts: Counter[str]  # of the targets

    @classmethod
    def of(cls, pairs: Iterable[Sequence[str]], side: int = 0) -> "Imprint":
        digests, rest = array("Q"), iter(pairs)
        counts: Counter[str] = Counter()
        while batch := list(islice(rest, _BATCH_PAIRS)):
            digests.extend(_digest(pair[side]) for pair in batch if pair[side].strip())
            counts.update(count_words(" ".join([target for _, target in batch])))
        return cls(np.unique(np.array(digests, np.uint64)), counts)

    def __add__(self, other: "Imprint") -> "Imprint":
        digests = np.union1d(self.digests, other.digests)
        return Imprint(digests, self.word_counts + other.word_counts)

    def against(self, *spellings: Sequence[str]) -> TrainingText:
        """Each of `spellings` is the test set's lines, such as before and after cleaning."""
        digests = np.array([list(map(_digest, lines)) for lines in spellings], np.uint64)
        seen = np.flatnonzero(np.isin(digests, self.digests).any(0))
        return TrainingText(frozenset(seen.tolist()), self.word_counts)

    def against_held_out(self, split: "HeldOut") -> TrainingText:
        cleaned = [" ".join(segment.text for segment in line) for line in split.lines]
        return self.against(split.sources, cleaned)

    def save(self, folder: Path) -> None:
        # Sorted, since the order in which words first came would spell out the first targets.
        words = dict(sorted(self.word_counts.items()))
        notes = json.dumps({"format": FORMAT, "words": words}, ensure_ascii=False)
        tensors = {"digests": self.digests, "notes": np.frombuffer(notes.encode(), np.uint8)}
        write_bytes(folder / IMPRINT, safetensors.numpy.save(tensors))

    @classmethod
    def load(cls, folder: Path) -> "Imprint | None":
        """None for a folder that has none: only a finished run does."""
        if not (folder / IMPRINT).exists():
            return None
        try:
            tensors = safetensors.numpy.load((folder / IMPRINT).read_bytes())
            notes = json.loads(tensors["notes"].tobytes())
            if notes["format"] != FORMAT:
                raise ValueError("another format")
            return cls(tensors["digests"], Counter(notes["words"]))
        except (OSError, ValueError, LookupError, safetensors.SafetensorError) as error:
            raise UserError(
                f"{folder / IMPRINT} is damaged, or from another version of nmt. Delete it, or "
                "name the training data with --train."
            ) from error


def prepared_pairs(data: "PreparedData") -> Iterator[tuple[str, str]]:
    """From the ids, since they are what was trained on, and decoding needs no segmenter."""
    source, target, pairs = data.pipeline.source, data.pipeline.target, data.train
    for row in range(len(pairs)):
        yield source.decode(pairs.source[row].tolist()), target.decode(pairs.target[row].tolist())


def _digest(sentence: str) -> int:
    return source_key(one_line(sentence))
