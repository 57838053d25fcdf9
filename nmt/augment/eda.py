"""Easy data augmentation (Wei and Zou 2019): each sentence gets one of four edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from nmt.augment.synonyms import Synonyms
from nmt.augment.words import Word, Words
from nmt.config.augment import Operation


@dataclass(frozen=True)
class Eda:
    words: Words
    alpha: float
    operations: Sequence[Operation]
    synonyms: Synonyms

    def __call__(self, ids: list[int], rng: Random) -> list[int]:
        sentence = self.words.split(ids)
        # Rounded at random. The paper's minimum of one edit would leave no short sentence clean.
        count = int(self.alpha * len(sentence.words) + rng.random())
        if not count:
            return ids
        edit, words = getattr(self, rng.choice(self.operations)), sentence.words.copy()
        edit(words, count, rng)
        return sentence.with_words(words)

    def replace(self, words: list[Word], count: int, rng: Random) -> None:
        for place, synonym in islice(self._draw_synonyms(words, rng), count):
            words[place] = synonym

    def insert(self, words: list[Word], count: int, rng: Random) -> None:
        for _, synonym in list(islice(self._draw_synonyms(words, rng), count)):
            words[rng.randrange(len(words))] += synonym

    def swap(self, words: list[Word], count: int, rng: Random) -> None:
        for _ in range(count if len(words) > 1 else 0):
            one, other = rng.sample(range(len(words)), 2)
            words[one], words[other] = words[other], words[one]

    def delete(self, words: list[Word], count: int, rng: Random) -> None:
        for place in rng.sample(range(len(words)), min(count, len(words) - 1)):
            words[place] = ()

    def _draw_synonyms(self, words: list[Word], rng: Random) -> Iterator[tuple[int, Word]]:
        """A synonym for each word that has one, with the word's place, in random order."""
        texts = enumerate(map(self.words.text, words))
        candidates = [(place, text) for place, text in texts if text in self.synonyms]
        rng.shuffle(candidates)
        for place, text in candidates:
            group = rng.choice(self.synonyms[text])
            while (other := rng.choice(group)) == text:
                pass
            if synonym := self.words.instead_of(words[place], other):
                yield place, synonym
