"""Which stretches of a training pair translate each other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nmt.text.pipeline import Pipeline

Lexicon = dict[str, frozenset[str]]
Link = tuple[int, int, int, int, int]


def learn_lexicon(word_pairs: Sequence[tuple[list[str], list[str]]], src: str, tgt: str) -> Lexicon:
    return {}


def find_links(
    pipeline: "Pipeline", lexicon: Lexicon, source_words: list[str], target_words: list[str]
) -> list[Link]:
    return []
