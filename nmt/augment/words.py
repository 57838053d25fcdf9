"""The words that noise may change, found among the ids of a sentence.

Special tokens, protected spans, digits and punctuation are no such words, and stay as they are.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nmt.text.pipeline import Side
from nmt.tokens import MARK, SLOTS, SPECIAL_COUNT

Word = tuple[int, ...]

# Each id has a kind, written as one character, so that a pattern can find the words:
#   [ ]  MARK and a slot          A  a space and letters    a  letters    _  a space
#   -    a hyphen or apostrophe   +  a character's later byte     0  a digit     .  the rest
_SPAN = r"\[[^]]*+]?"
_SPACED_WORD = re.compile(rf"{_SPAN}|((?:A|_a)(?:[a+]|-(?=a))*+(?!-?0))")
_UNSPACED_RUN = re.compile(rf"{_SPAN}|(a[a+]*+)")
_JOINERS = "-'’"
# The first bytes of the blocks that hold letters, and neither punctuation nor emoji.
_LETTER_BYTES = {*range(0xC3, 0xE2), *range(0xE4, 0xEE)}
_LATER_BYTES = range(0x80, 0xC0)
# What a segmenter leaves longer than this is a clause, and its pieces serve as words.
_MAX_UNSPACED_CHARACTERS = 8


def segmented(side: Side, ids: list[int]) -> list[str]:
    """The slow way to a sentence's words, through its text."""
    return side.segmenter.true_words(side.words(side.decode(ids)))


class Sentence(NamedTuple):
    ids: list[int]
    places: list[tuple[int, int]]
    words: list[Word]

    def with_words(self, words: Sequence[Word]) -> list[int]:
        """The ids with these words in the places of its own. A word may be empty, or several."""
        ids: list[int] = []
        done = 0
        for (start, end), old, new in zip(self.places, self.words, words, strict=True):
            if new is not old:
                ids += *self.ids[done:start], *new
                done = end
        return ids + self.ids[done:]


class Words:
    def __init__(self, side: Side, sentences: Iterable[list[int]]) -> None:
        """Without spaces, the words of several pieces are learnt from `sentences`, since the
        segmenter is too slow to run in every epoch."""
        self.side = side
        self._texts = [side.subwords.decode([id_]) for id_ in range(side.vocab_size)]
        self._kinds = [self._kind(id_) for id_ in range(side.vocab_size)]
        self._texts = [text.strip().lower() for text in self._texts]
        self._known: set[Word] = set()
        self._beginnings: set[Word] = set()
        if not side.prefix:
            words = {word for ids in sentences for word in segmented(side, ids)}
            short = (word for word in words if len(word) <= _MAX_UNSPACED_CHARACTERS)
            self._known = set(map(side.encode_word, short))
            self._beginnings = {w[:end] for w in self._known for end in range(2, len(w) + 1)}

    def split(self, ids: list[int]) -> Sentence:
        kinds = "".join([self._kinds[id_] for id_ in ids])
        pattern = _SPACED_WORD if self.side.prefix else _UNSPACED_RUN
        places = [found.span() for found in pattern.finditer(kinds) if found.lastindex]
        frozen = tuple(ids)
        if not self.side.prefix:
            places = list(self._longest_matches(frozen, kinds, places))
        return Sentence(ids, places, [frozen[start:end] for start, end in places])

    def text(self, word: Word) -> str:
        """In lower case, without its space."""
        if len(word) == 1:
            return self._texts[word[0]]
        return self.side.subwords.decode(word).strip().lower()

    def texts(self, ids: list[int]) -> list[str]:
        return list(map(self.text, self.split(ids).words))

    def instead_of(self, word: Word, text: str) -> Word | None:
        """The ids of `text` with the capitals of `word`. None if the vocabulary cannot spell it."""
        side = self.side
        if side.prefix:
            shown = side.subwords.decode(word).lstrip()
            if shown[0].isupper():
                text = text.upper() if shown[1:].isupper() else text.capitalize()
        parts = [side.prefix + part for part in text.split()]
        ids = tuple(side.encode_words(parts))
        return ids if side.subwords.decode(ids) == "".join(parts) else None

    def _longest_matches(
        self, ids: Word, kinds: str, runs: list[tuple[int, int]]
    ) -> Iterator[tuple[int, int]]:
        for start, stop in runs:
            while start < stop:
                end, tried = start + 1, start + 2
                while tried <= stop and ids[start:tried] in self._beginnings:
                    end = tried if ids[start:tried] in self._known else end
                    tried += 1
                while end < stop and kinds[end] == "+":
                    end += 1
                yield start, end
                start = end

    def _kind(self, id_: int) -> str:
        if id_ < SPECIAL_COUNT:
            return "[" if id_ == MARK else "]" if id_ in SLOTS else "."
        text, piece = self._texts[id_], self.side.subwords.pieces[id_]
        if not text and piece.startswith("<0x"):
            byte = int(piece[3:5], 16)
            return "a" if byte in _LETTER_BYTES else "+" if byte in _LATER_BYTES else "."
        if text == " ":
            return "_"
        if text and text in _JOINERS:
            return "-"
        if any(map(str.isdigit, text)):
            return "." if text[0] == " " else "0"
        letters = [c for c in text.removeprefix(" ") if c not in _JOINERS]
        # Marks count, for the vowel signs of Indic scripts and Thai.
        if not letters or any(unicodedata.category(c)[0] not in "LM" for c in letters):
            return "."
        if not self.side.prefix and text[0].isascii():
            return "."  # a Latin word in Chinese is a name
        return "A" if text[0] == " " else "a"
