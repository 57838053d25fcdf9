"""A token for each frequent word. The rest are unknown, until translation fills them in."""

from collections.abc import Mapping
from typing import Self

from nmt.text.subwords import BYTE_IDS
from nmt.text.units.listed import Listed, with_frequent_words

# Ordinary entries and not UNK, since search must be free to write them and a space must not be
# lost. They come first, so their ids are fixed.
_UNKNOWN = ["⁇", " ⁇"]


class Words(Listed):
    unknown_ids = frozenset(range(BYTE_IDS.stop, BYTE_IDS.stop + len(_UNKNOWN)))

    @classmethod
    def learn(cls, word_counts: Mapping[str, int], vocab_size: int, min_count: int = 1) -> Self:
        return cls.of(with_frequent_words(_UNKNOWN, word_counts, vocab_size, min_count), [])

    def encode(self, word: str) -> tuple[int, ...]:
        if not word:
            return ()
        return (self._ids.get(word) or self._ids[_UNKNOWN[word[0] == " "]],)
