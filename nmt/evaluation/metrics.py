"""BLEU, chrF and TER, as the `sacrebleu` command computes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric

from nmt.errors import UserError
from nmt.languages import is_chinese, spaces_words
from nmt.limits import MAX_TER_WORDS


@dataclass(frozen=True)
class Scores:
    bleu: float
    chrf: float
    signature: str
    chrf_signature: str


@dataclass(frozen=True)
class Statistics:
    """A metric's counts for each line. Their sum over any lines gives those lines' score."""

    metric: Metric
    rows: np.ndarray  # [line, count]

    @property
    def signature(self) -> str:
        return str(self.metric.get_signature())

    @cached_property
    def overall(self) -> Any:
        """sacrebleu's result for all the lines."""
        return self.metric._compute_score_from_stats(self.rows.sum(0).tolist())

    def scores(self, sums: np.ndarray) -> np.ndarray:
        """A score for each row of summed counts."""
        return np.array([self.metric._compute_score_from_stats(row).score for row in sums.tolist()])

    def of_lines(self, lines: np.ndarray) -> "Statistics":
        return Statistics(self.metric, self.rows[lines])


def tokeniser_for(language: str) -> str:
    """sacrebleu's own choice misses `zh-CN`, and needs MeCab for Japanese."""
    if is_chinese(language):
        return "zh"
    return "13a" if spaces_words(language) else "char"


class Scorer:
    """Scores any number of systems against references that are tokenised once.

    `references` holds one list of lines for each reference translation of the text.
    """

    def __init__(self, references: Sequence[Sequence[str]], language: str) -> None:
        # sacrebleu checks no lengths, and gives a plausible score to lists that do not line up.
        if any(isinstance(lines, str) for lines in references):
            raise TypeError("references must be a list of lines for each reference translation")
        lengths = [len(lines) for lines in references]
        if len(set(lengths)) > 1:
            raise UserError(f"The references differ in their numbers of lines: {lengths}.")
        if not any(lengths):
            raise UserError("There are no references to score against.")
        self._references, self._language = references, language

    def bleu(self, hypotheses: Sequence[str]) -> float:
        return self.bleu_statistics(hypotheses).overall.score

    def score(self, hypotheses: Sequence[str]) -> Scores:
        bleu, chrf = self.bleu_statistics(hypotheses), self.chrf_statistics(hypotheses)
        return Scores(bleu.overall.score, chrf.overall.score, bleu.signature, chrf.signature)

    def bleu_statistics(self, hypotheses: Sequence[str]) -> Statistics:
        return self._statistics(self._bleu, hypotheses)

    def chrf_statistics(self, hypotheses: Sequence[str]) -> Statistics:
        return self._statistics(self._chrf, hypotheses)

    def ter_statistics(self, hypotheses: Sequence[str]) -> Statistics:
        for number, line in chain(
            *(enumerate(text, 1) for text in (hypotheses, *self._references))
        ):
            if (words := len(self._ter.tokenizer(line).split())) > MAX_TER_WORDS:
                raise UserError(
                    f"Line {number} has {words:,} words, and TER takes at most {MAX_TER_WORDS:,}. "
                    "Break it into sentences, or leave out --ter."
                )
        return self._statistics(self._ter, hypotheses)

    def _statistics(self, metric: Metric, hypotheses: Sequence[str]) -> Statistics:
        if len(hypotheses) != len(self._references[0]):
            raise UserError(
                f"There are {len(hypotheses)} translations for {len(self._references[0])} "
                "references. Each reference needs exactly one."
            )
        # sacrebleu's own significance tests use this method, but give none of the counts out.
        return Statistics(metric, np.array(metric._extract_corpus_statistics(hypotheses, None)))

    @cached_property
    def _bleu(self) -> BLEU:
        return BLEU(tokenize=tokeniser_for(self._language), references=self._references, force=True)

    @cached_property
    def _chrf(self) -> CHRF:
        return CHRF(references=self._references)

    @cached_property
    def _ter(self) -> TER:
        """Without both options, a whole Chinese sentence is one word."""
        unspaced = not spaces_words(self._language)
        return TER(normalized=unspaced, asian_support=unspaced, references=self._references)


def bleu(hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str) -> float:
    return Scorer(references, language).bleu(hypotheses)


def score(hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str) -> Scores:
    return Scorer(references, language).score(hypotheses)
