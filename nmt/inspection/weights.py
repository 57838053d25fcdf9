"""A sentence as a bag of words, and as TF-IDF weights."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Weight(NamedTuple):
    word: str
    times: int
    documents: int  # how many hold the word
    idf: float
    tf_idf: float


class TfIdf:
    """idf = ln((1 + N) / (1 + df)) + 1, and a sentence's weights have unit length."""

    def __init__(self, documents: Sequence[Iterable[str]]) -> None:
        self._size = len(documents)
        self._frequencies = Counter(word for words in documents for word in bag_of_words(words))

    def weigh(self, words: Iterable[str]) -> list[Weight]:
        bag, frequencies = bag_of_words(words), self._frequencies
        idf = {word: math.log((1 + self._size) / (1 + frequencies[word])) + 1 for word in bag}
        length = math.hypot(*(times * idf[word] for word, times in bag.items()))
        return [
            Weight(word, times, frequencies[word], idf[word], times * idf[word] / length)
            for word, times in bag.items()
        ]


def bag_of_words(words: Iterable[str]) -> Counter[str]:
    """In lower case, and without punctuation."""
    return Counter(word.lower() for word in words if any(map(str.isalnum, word)))
