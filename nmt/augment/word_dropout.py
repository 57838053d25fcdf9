"""Word dropout: the model sees that a word is there, but not which."""

from dataclasses import dataclass
from random import Random

from nmt.augment.words import Words
from nmt.tokens import UNK


@dataclass(frozen=True)
class WordDropout:
    words: Words
    rate: float

    def __call__(self, ids: list[int], rng: Random) -> list[int]:
        sentence = self.words.split(ids)
        return sentence.with_words(
            [(UNK,) if rng.random() < self.rate else word for word in sentence.words]
        )
