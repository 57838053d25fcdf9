"""Any number of sentences, no two alike, so that no cache of whole sentences can help."""

import random
import re
from collections.abc import Iterable, Iterator

from nmt.languages import spaces_words

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_ENDS = ".!?。！？"
# In words; a language without spaces counts two characters as a word.
LENGTHS = {"short": (3, 12), "long": (25, 60)}
_MAX_REPEATS = 10_000


class Sentences:
    """Each sentence is handed out once. When the real ones run out, new ones are spliced."""

    def __init__(self, lines: Iterable[str], language: str) -> None:
        self.space = " " if spaces_words(language) else ""
        self._real = [part for line in lines for part in _BETWEEN_SENTENCES.split(line) if part]
        self._random = random.Random(1)
        self._random.shuffle(self._real)
        self._streams = {name: _distinct(self._of_length(*ends)) for name, ends in LENGTHS.items()}

    def take(self, count: int, length: str = "short") -> list[str]:
        return [next(self._streams[length]) for _ in range(count)]

    def line(self, characters: int, sentence_ends: bool) -> str:
        """One line of many sentences, or of as much text with nowhere obvious to divide it."""
        end = ("." if self.space else "。") * sentence_ends
        parts, size = [], 0
        while size <= characters:
            parts.append(self.take(1)[0].rstrip(_ENDS) + end)
            size += len(parts[-1]) + len(self.space)
        return self.space.join(parts)[:characters]

    def terms(self, count: int) -> list[str]:
        """Phrases of three words of the text, so that some are found in it."""
        phrases = _distinct(self._phrases())
        return [next(phrases) for _ in range(count)]

    def _words(self, sentence: str) -> list[str]:
        return sentence.split() if self.space else re.findall("..?", sentence)

    def _of_length(self, least: int, most: int) -> Iterator[str]:
        yield from (text for text in self._real if least <= len(self._words(text)) <= most)
        while True:
            words: list[str] = []
            size = self._random.randint(least, most)
            while len(words) < size:
                words += self._stretch(self._random.randint(2, 8))
            yield self.space.join(words[:size])

    def _phrases(self) -> Iterator[str]:
        while True:
            words = self._stretch(1) + self._stretch(2)
            # Common single words would put a term in every place of every sentence.
            yield self.space.join(words) if len(words) == 3 and "".join(words).isalpha() else ""

    def _stretch(self, size: int) -> list[str]:
        words = self._words(self._random.choice(self._real).rstrip(_ENDS))
        start = self._random.randint(0, max(len(words) - size, 0))
        return words[start : start + size]


def _distinct(texts: Iterable[str]) -> Iterator[str]:
    """Case, spaces and punctuation do not count as a difference: cleaning may remove it."""
    seen, repeats = {""}, 0
    for text in texts:
        key = re.sub(r"\W", "", text.casefold())
        if key not in seen:
            seen.add(key)
            repeats = 0
            yield text
        elif (repeats := repeats + 1) > _MAX_REPEATS:
            raise SystemExit(
                "The corpus has too few words for so many sentences. Give a larger one."
            )
