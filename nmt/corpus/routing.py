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
from nmt.corpus.spool import Spool
from nmt.errors import UserError
from nmt.files.atomic import atomic_writer
from nmt.text.pipeline import sentence_prefix

# The lexicon and the conventions are learnt from about this many pairs, evenly spread.
_SAMPLE_PAIRS = 100_000
_SAMPLE_WORDS = 2_000_000
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass
class Routed:
    source_counts: Counter[str] = field(default_factory=Counter)
    target_counts: Counter[str] = field(default_factory=Counter)
    sample: list[tuple[list[str], list[str]]] = field(default_factory=list)
    split_off: dict[int, list[tuple[str, str]]] = field(
        default_factory=lambda: {Verdict.DEV: [], Verdict.TEST: []}
    )


def route(spool: Spool, verdicts: np.ndarray, settings: DataSettings, out: Path) -> Routed:
    """Writes the readable training pairs and the list of dropped ones."""
    routed = Routed()
    source_prefix, target_prefix = sentence_prefix(settings.src), sentence_prefix(settings.tgt)
    stride, trained, sampled_words = 1, 0, 0
    with atomic_writer(out / "train.tsv") as train, atomic_writer(out / DROPPED) as dropped_file:
        dropped = csv.writer(
            codecs.getwriter("utf-8")(dropped_file), "excel-tab", lineterminator="\n"
        )
        dropped.writerow(("file", "line", "reason", "source", "target"))
        for corpus, verdict, line, source_words, target_words in spool.rows(verdicts):
            source = "".join(source_words).removeprefix(source_prefix)
            target = "".join(target_words).removeprefix(target_prefix)
            if verdict in REASONS:
                name, reason = _inert(settings.train[corpus]), Verdict(verdict).label
                dropped.writerow((name, line, reason, _inert(source), _inert(target)))
            elif verdict in routed.split_off:
                routed.split_off[verdict].append((source, target))
            else:
                train.write(f"{source}\t{target}\n".encode())
                routed.source_counts.update(source_words)
                routed.target_counts.update(target_words)
                if trained % stride == 0:
                    routed.sample.append((source_words, target_words))
                    sampled_words += len(source_words) + len(target_words)
                    if len(routed.sample) > _SAMPLE_PAIRS or sampled_words > _SAMPLE_WORDS:
                        routed.sample, stride = routed.sample[::2], stride * 2
                        sampled_words //= 2
                trained += 1
    return routed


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
