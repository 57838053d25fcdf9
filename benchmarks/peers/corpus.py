"""The corpus that every system gets: as given for nmt, in BPE pieces for the peers."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import sentencepiece

from benchmarks.texts import load_lines, save_lines
from nmt.corpus.read import corpus_files, read_pairs
from nmt.languages import spaces_words

VOCABULARY = 4000
_MIN_MERGES = 500
MAX_PIECES = 200
# For timing and warming up, in batches and one at a time. Name: (split, share of the sentences).
_SUBSETS = {
    "some-test": ("test", 1),
    "some-dev": ("dev", 0.2),
    "few-test": ("test", 0.1),
    "few-dev": ("dev", 0.01),
    "one-test": ("test", 0),
}


class Sizes(NamedTuple):
    """Of the training pairs. Lengths are means, in pieces with the end token."""

    pairs: int
    source_length: float
    target_length: float
    padded_length: float


@dataclass(frozen=True)
class Corpus:
    splits: dict[str, str]  # train, dev and test, as nmt's corpus arguments
    src: str
    tgt: str
    scratch: Path

    @cached_property
    def folder(self) -> Path:
        """Named after the content, so that results on two corpora never mix."""
        files = [path for corpus in self.splits.values() for path in corpus_files(corpus)]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
        return self.scratch / f"{self.src}-{self.tgt}-{digest[:8]}"

    def raw(self, split: str, language: str) -> Path:
        return self.folder / "text" / f"{split}.raw.{language}"

    def pieces(self, split: str, language: str) -> Path:
        return self.folder / "text" / f"{split}.{language}"

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes(*json.loads((self.folder / "sizes.json").read_text("utf-8")))

    def write(self, sentences: int) -> None:
        if not (self.folder / "sizes.json").exists():
            self._write_splits()
        for name, (split, share) in _SUBSETS.items():
            count = max(round(share * sentences), 1)
            for path, language in product((self.raw, self.pieces), (self.src, self.tgt)):
                lines = load_lines(path(split, language))
                save_lines(path(name, language), lines[:: max(len(lines) // count, 1)][:count])

    def _write_splits(self) -> None:
        (self.folder / "text").mkdir(parents=True, exist_ok=True)
        for split, corpus in self.splits.items():
            # Two of the peers drop blank lines, and OpenNMT-py dies on an ideographic space.
            pairs = [
                (" ".join(pair.source.split()), " ".join(pair.target.split()))
                for pair in read_pairs(corpus, self.src, self.tgt)
                if pair.source and pair.target
            ]
            save_lines(self.raw(split, self.src), (source for source, _ in pairs))
            save_lines(self.raw(split, self.tgt), (target for _, target in pairs))
        source, target = self._write_pieces(self.src), self._write_pieces(self.tgt)
        padded = fmean(max(s, t + 2) for s, t in zip(source, target, strict=True))
        sizes = Sizes(len(source), fmean(source) + 1, fmean(target) + 1, padded)
        (self.folder / "sizes.json").write_text(json.dumps(sizes), "utf-8")

    def _write_pieces(self, language: str) -> list[int]:
        """Returns the length of each training sentence."""
        prefix = self.folder / "text" / language
        characters = len(set(self.raw("train", language).read_text("utf-8")))
        sentencepiece.SentencePieceTrainer.train(
            input=self.raw("train", language),
            model_prefix=prefix,
            model_type="bpe",
            vocab_size=max(VOCABULARY, characters + _MIN_MERGES),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            add_dummy_prefix=spaces_words(language),
            minloglevel=2,
        )
        model = sentencepiece.SentencePieceProcessor(model_file=f"{prefix}.model")
        for split in ("dev", "test", "train"):
            lines = model.encode(load_lines(self.raw(split, language)), out_type=str)
            if split == "train":
                lines = [pieces[:MAX_PIECES] for pieces in lines]
            save_lines(self.pieces(split, language), map(" ".join, lines))
        return [len(pieces) for pieces in lines]


def join_pieces(lines: Iterable[str]) -> list[str]:
    return ["".join(line.split()).replace("▁", " ").strip() for line in lines]
