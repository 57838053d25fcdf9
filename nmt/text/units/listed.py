"""Vocabularies that are plain lists, of the commonest words or characters."""

import json
from collections.abc import Mapping
from typing import Self

from nmt.text.subwords import BYTE_IDS, Subwords, commonest


class Listed(Subwords):
    suffix = "units.json"

    def __init__(self, model: bytes) -> None:
        stored = json.loads(model)
        super().__init__(model, stored["entries"])
        self._ids = {entry: id_ for id_, entry in enumerate(stored["entries"], BYTE_IDS.stop)}
        self._known = {*stored["entries"], *stored["also_known"]}

    @classmethod
    def of(cls, entries: list[str], also_known: list[str]) -> Self:
        stored = {"entries": entries, "also_known": also_known}
        return cls(json.dumps(stored, ensure_ascii=False, indent=0).encode())

    def knows(self, word: str) -> bool:
        return word in self._known


def with_frequent_words(
    entries: list[str], word_counts: Mapping[str, int], vocab_size: int, min_count: int
) -> list[str]:
    """The entries, and as many of the words with `min_count` as there is room for."""
    taken = set(entries)
    frequent = {word: n for word, n in word_counts.items() if n >= min_count and word not in taken}
    room = vocab_size - BYTE_IDS.stop - len(entries)
    return entries + [word for word, _ in commonest(frequent, room)]
