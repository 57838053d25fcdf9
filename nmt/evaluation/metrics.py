"""BLEU and chrF, as the `sacrebleu` command computes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sacrebleu.metrics import BLEU, CHRF

from nmt.errors import UserError
from nmt.languages import is_chinese, spaces_words


@dataclass(frozen=True)
class Scores:
    bleu: float
    chrf: float
    signature: str
    chrf_signature: str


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
        self._references = references
        self._bleu = BLEU(tokenize=tokeniser_for(language), references=references, force=True)

    def bleu(self, hypotheses: Sequence[str]) -> float:
        if len(hypotheses) != len(self._references[0]):
            raise UserError(
                f"There are {len(hypotheses)} translations for {len(self._references[0])} "
                "references. Each reference needs exactly one."
            )
        return self._bleu.corpus_score(hypotheses, None).score

    def score(self, hypotheses: Sequence[str]) -> Scores:
        return Scores(
            bleu=self.bleu(hypotheses),
            chrf=self._chrf.corpus_score(hypotheses, None).score,
            signature=str(self._bleu.get_signature()),
            chrf_signature=str(self._chrf.get_signature()),
        )

    @cached_property
    def _chrf(self) -> CHRF:
        return CHRF(references=self._references)


def bleu(hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str) -> float:
    return Scorer(references, language).bleu(hypotheses)


def score(hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str) -> Scores:
    return Scorer(references, language).score(hypotheses)
