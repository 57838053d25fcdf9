"""How many of the glossary's terms reached the translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nmt.glossary import Glossary


@dataclass(frozen=True)
class TermScores:
    term_rate: float | None  # a percentage; None if the sources hold no term
    terms_used: int
    terms: int


def score_terms(
    glossary: "Glossary", sources: Sequence[str], hypotheses: Sequence[str]
) -> TermScores:
    terms = used = 0
    for source, hypothesis in zip(sources, hypotheses, strict=True):
        in_output, in_source = glossary.count_terms(source, hypothesis)
        terms += in_source
        used += in_output
    return TermScores(100 * used / terms if terms else None, used, terms)
