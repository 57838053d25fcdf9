"""The second pass: send each pair where its verdict says, and count the words of training."""

import codecs
import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from nmt.config.data import DataSettings
from nmt.corpus.filters import REASONS, Verdict
from nmt.corpus.prepared import DROPPED
from nmt.corpus.sifting import WORD_BREAK, split_words
from nmt.corpus.spool import Spool
from nmt.errors import UserError
from nmt.files.atomic import atomic_writer
from nmt.text.pipeline import sentence_prefix

# The lexicon and the conventions are learnt from about this many pairs, evenly spread.
_SAMPLE_PAIRS = 100_000
_SAMPLE_SOURCE_WORDS = 1_000_000
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class EvenSample:
    """Pairs of words from all over a stream of unknown length, in bounded memory."""

    def __init__(self) -> None:
        self._pairs: list[tuple[str, str]] = []
        self._stride = 1
        self._seen = 0

    def add(self, pairs: list[tuple[str, str]]) -> None:
        self._pairs += pairs[-self._seen % self._stride :: self._stride]
        self._seen += len(pairs)
        words = sum(source.count(WORD_BREAK) for source, _ in pairs) / max(len(pairs), 1)
        if len(self._pairs) > _SAMPLE_PAIRS or len(self._pairs) * words > _SAMPLE_SOURCE_WORDS:
            self._pairs, self._stride = self._pairs[::2], self._stride * 2

    def sources(self) -> list[str]:
        return [source.replace(WORD_BREAK, "").strip() for source, _ in self._pairs]

    def word_pairs(self) -> list[tuple[list[str], list[str]]]:
        return [(split_words(source), split_words(target)) for source, target in self._pairs]


@dataclass
class Routed:
    source_counts: Counter[str] = field(default_factory=Counter)
    target_counts: Counter[str] = field(default_factory=Counter)
    sample: EvenSample = field(default_factory=EvenSample)
    # The source as read, since translating cleans it, and the cleaned target.
    split_off: dict[int, list[tuple[str, str]]] = field(
        default_factory=lambda: {Verdict.DEV: [], Verdict.TEST: []}
    )


def route(spool: Spool, verdicts: np.ndarray, settings: DataSettings, out: Path) -> Routed:
    """Writes the readable training pairs and the list of dropped ones."""
    routed = Routed()
    src, tgt = sentence_prefix(settings.src), sentence_prefix(settings.tgt)
    with atomic_writer(out / "train.tsv") as train, atomic_writer(out / DROPPED) as dropped_file:
        # With a byte-order mark, or Excel reads it in the system's code page.
        text_file = codecs.getwriter("utf-8-sig")(dropped_file)
        dropped = csv.writer(text_file, "excel-tab", lineterminator="\n")
        dropped.writerow(("file", "line", "reason", "source", "target"))
        for batch in spool.batches(verdicts):
            name, kept = _inert(settings.train[batch.corpus]), []
            for verdict, ((raw_source, raw_target, line), source, target) in batch.rows():
                if verdict == Verdict.TRAIN:
                    kept.append((source, target))
                elif verdict in REASONS:
                    reason = Verdict(verdict).label
                    dropped.writerow((name, line, reason, _inert(raw_source), _inert(raw_target)))
                else:
                    routed.split_off[verdict].append((raw_source, _text(target, tgt)))
            train.write("".join(f"{_text(s, src)}\t{_text(t, tgt)}\n" for s, t in kept).encode())
            routed.source_counts.update(split_words(WORD_BREAK.join(s for s, _ in kept)))
            routed.target_counts.update(split_words(WORD_BREAK.join(t for _, t in kept)))
            routed.sample.add(kept)
    return routed


def _text(words: str, prefix: str) -> str:
    return words.replace(WORD_BREAK, "").removeprefix(prefix)


def refuse_heavy_losses(
    spool: Spool, verdicts: np.ndarray, settings: DataSettings, out: Path
) -> None:
    """Losing most of a file means a wrong file or language. A duplicate is no loss."""
    corpora = spool.corpus_of_each_pair()
    for index, corpus in enumerate(settings.train):
        counts = np.bincount(verdicts[corpora == index], minlength=len(Verdict))
        losses = {reason: counts[reason] for reason in REASONS if reason != Verdict.DUPLICATES}
        lost, distinct = sum(losses.values()), counts.sum() - counts[Verdict.DUPLICATES]
        if lost > settings.max_dropped * distinct:
            worst = max(losses, key=losses.__getitem__)
            raise UserError(
                f"Cleaning would drop {lost:,} of the {counts.sum():,} pairs in {corpus}, "
                f"{losses[worst]:,} of them because {REASONS[worst]}; {out / DROPPED} lists them. "
                f"Check the files, the columns and the languages ({settings.src} to {settings.tgt})"
                f". Or keep such pairs with --set data.clean.{worst.label}=false, or accept the "
                "loss with --set data.max_dropped=1."
            )
    if not (verdicts == Verdict.TRAIN).any():
        raise UserError(
            f"No pair of {', '.join(settings.train)} is left for training after cleaning and "
            "splitting off dev and test. Give at least three pairs with different sources."
        )


def _inert(text: str) -> str:
    """Text that neither a terminal nor a spreadsheet will run."""
    text = _UNPRINTABLE.sub(lambda character: ascii(character[0])[1:-1], text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
