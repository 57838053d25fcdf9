"""Finding terms in a text: on word boundaries, longest first, through inflection and capitals."""

from collections.abc import Iterator
from itertools import accumulate, compress
from typing import NamedTuple

from nmt.glossary.inflection import base_forms
from nmt.glossary.words import plain_marks, split_words, word_starts
from nmt.languages import is_chinese
from nmt.text.memo import Memo
from nmt.text.words import Segmenter

_LONGEST_INFLECTED_WORD = 64
# This many hanzi do not line up by chance, so they are believed over the segmenter.
_SURE_CHINESE_LENGTH = 4


class Match(NamedTuple):
    start: int
    end: int
    terms: list[str]  # several if they differ only in spaces, hyphens or width


class Matcher:
    """A trie of words, flattened into one dictionary: most words of a text cost one look-up."""

    def __init__(self, language: str, segment: bool = True) -> None:
        # From lower-case words, joined by spaces, to each spelling and the term that it stands
        # for. The first words of a longer term lead to nothing.
        self._index: dict[str, tuple[tuple[str, str], ...]] = {}
        self._base_forms = base_forms(language)
        self._forms = Memo(self._forms_of)
        self._first_forms = Memo(self._first_forms_of)
        self._opens_a_term = Memo(self._has_a_first_word)
        self._segmenter = Segmenter(language) if segment and is_chinese(language) else None

    def add(self, spelling: str, term: str) -> None:
        """`spelling` has plain marks. Add every term before the first search."""
        index = self._index
        key = " ".join(split_words(spelling.lower()))
        index[key] = (*index.get(key, ()), (spelling, term))
        while (key := key.rpartition(" ")[0]) and key not in index:
            index[key] = ()

    def has(self, spelling: str) -> bool:
        return bool(self._index.get(" ".join(split_words(spelling.lower()))))

    def find(self, text: str) -> list[Match]:
        """Sorted, and without overlaps."""
        text = plain_marks(text)
        lowered = text.lower()
        # Splitting into words is the main cost, and most sentences hold no term.
        if lowered.isascii() and not any(map(self._opens_a_term.__getitem__, lowered.split())):
            return []
        words = split_words(lowered)
        first_forms = list(map(self._first_forms.__getitem__, words))
        reached = [
            found
            for first in compress(range(len(words)), first_forms)
            for found in self._keys_from(first, first_forms[first], words)
        ]
        if not reached:
            return []
        starts = word_starts(lowered, words)
        matches = []
        for first, last, key in reached:
            start, end = starts[first], starts[last] + len(words[last])
            if terms := _terms_for(text[start:end], self._index[key]):
                matches.append(Match(start, end, terms))
        return _longest_first(self._on_chinese_boundaries(matches, text), len(text))

    def _keys_from(
        self, first: int, keys: list[str], words: list[str]
    ) -> Iterator[tuple[int, int, str]]:
        """The first word, last word and key of each term that starts here; exact forms first."""
        index, last = self._index, first
        while keys:
            for key in keys:
                if index[key]:
                    yield first, last, key
            last += 1
            forms = self._forms[words[last]] if last < len(words) else ()
            keys = [
                longer for key in keys for form in forms if (longer := f"{key} {form}") in index
            ]

    def _forms_of(self, word: str) -> list[str]:
        bases = self._base_forms(word) if len(word) <= _LONGEST_INFLECTED_WORD else []
        return list(dict.fromkeys([word, *bases]))

    def _first_forms_of(self, word: str) -> list[str]:
        return [form for form in self._forms[word] if form in self._index]

    def _has_a_first_word(self, chunk: str) -> bool:
        return any(map(self._first_forms.__getitem__, split_words(chunk)))

    def _on_chinese_boundaries(self, matches: list[Match], text: str) -> list[Match]:
        """`和服` is not in `产品和服务`."""
        if self._segmenter is None:
            return matches
        doubtful = {
            (start, end)
            for start, end, _ in matches
            if end - start < _SURE_CHINESE_LENGTH and not text[start:end].isascii()
        }
        if not doubtful:
            return matches
        edges = {0, *accumulate(map(len, self._segmenter(text)))}
        edges |= {edge + 1 for edge in edges if text[edge : edge + 1] == " "}
        return [m for m in matches if m[:2] not in doubtful or edges.issuperset(m[:2])]


def _terms_for(found: str, spellings: tuple[tuple[str, str], ...]) -> list[str]:
    """Of the terms whose capitals the text has, those with the most: `WHO` before `who`."""
    if len(spellings) == 1 and (spellings[0][0] == found or spellings[0][0].islower()):
        return [spellings[0][1]]
    words = split_words(found)
    fitting = [
        (sum(map(str.isupper, spelling)), term)
        for spelling, term in spellings
        if all(map(_has_capitals_of, words, split_words(spelling)))
    ]
    most = max((capitals for capitals, _ in fitting), default=0)
    return [term for capitals, term in fitting if capitals == most]


def _has_capitals_of(word: str, entry: str) -> bool:
    if entry == entry.lower():
        return True
    # A name takes a plural but is no verb: `Willing` is not `Will`.
    if word.lower() != entry.lower() and word.lower().endswith(("ed", "ing")):
        return False
    return all(a.isupper() for a, b in zip(word, entry, strict=False) if b.isupper())


def _longest_first(matches: list[Match], length: int) -> list[Match]:
    if len(matches) < 2:
        return matches
    taken = bytearray(length)
    kept = []
    for match in sorted(matches, key=lambda match: match.start - match.end):
        if not any(taken[match.start : match.end]):
            taken[match.start : match.end] = b"\1" * (match.end - match.start)
            kept.append(match)
    return sorted(kept)
