"""Units that spell words out, so that no word is unknown."""

from collections.abc import Mapping
from typing import Self

from nmt.text.subwords import BYTE_IDS, MAX_CHARACTER_SHARE, commonest_characters, in_bytes
from nmt.text.units.listed import Listed, with_frequent_words


class _Spelt(Listed):
    spells_out = True

    def encode(self, word: str) -> tuple[int, ...]:
        ids = self._ids
        if word in ids:
            return (ids[word],)
        return tuple(id_ for c in word for id_ in ([ids[c]] if c in ids else in_bytes(c)))


class Characters(_Spelt):
    """A token for each character, the space among them."""

    @classmethod
    def learn(cls, word_counts: Mapping[str, int], vocab_size: int, min_count: int = 1) -> Self:
        characters = commonest_characters(word_counts, vocab_size - BYTE_IDS.stop)
        # Restoring capitals and weighing hints both ask which words are common.
        return cls.of(characters, with_frequent_words([], word_counts, vocab_size, min_count))


class Hybrid(_Spelt):
    """A token for a frequent word, and one for each character of a rare one (Wu et al. 2016)."""

    @classmethod
    def learn(cls, word_counts: Mapping[str, int], vocab_size: int, min_count: int = 1) -> Self:
        share = int((vocab_size - BYTE_IDS.stop) * MAX_CHARACTER_SHARE)
        characters = commonest_characters(word_counts, share)
        return cls.of(with_frequent_words(characters, word_counts, vocab_size, min_count), [])
