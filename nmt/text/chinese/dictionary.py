"""The user's own words: reading them, and finding them in a text."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from nmt.errors import UserError
from nmt.files.lines import read_lines
from nmt.limits import MAX_DICTIONARY_WORD_CHARACTERS, MAX_DICTIONARY_WORDS
from nmt.text.alphabets import HANZI_RUN

_GAP = r"""\s,，;；、|/:：=\"“”"""
# As a spreadsheet may write it: `1,200`, `1 200`, `1200.0` or `1.2E+03`.
_NUMBER = r"(\d{1,3}(?:[,.' \xa0\u202f]\d{3}){1,3})|(\d{1,12}(?:\.\d+)?(?:[eE]\+?0?\d)?)"
# A word, and the number after it. Other cells, such as a tag or a translation, have no hanzi.
_ENTRY = re.compile(rf"([^{_GAP}]+)(?:[{_GAP}]+(?:{_NUMBER})(?![^{_GAP}]))?")
_INSIDE_LATIN = re.compile("(?<=[A-Za-z0-9])[A-Za-z0-9]")


def read_dictionary(path: Path, clean: Callable[[str], str]) -> dict[str, int | None]:
    """Lines of `word [frequency] [tag]`, as jieba has them. `clean` spells a word as the text."""
    dictionary: dict[str, int | None] = {}
    for number, line in enumerate(read_lines(path, ["zh"]), 1):
        for word, grouped, plain in () if line.lstrip().startswith("#") else _ENTRY.findall(line):
            if not HANZI_RUN.search(word):
                continue
            if len(word) > MAX_DICTIONARY_WORD_CHARACTERS:
                raise UserError(
                    f"{path}, line {number}: a word is longer than the limit of "
                    f"{MAX_DICTIONARY_WORD_CHARACTERS} characters. Give one word on each line."
                )
            if word := clean(word):
                frequency = plain or re.sub(r"\D", "", grouped)
                dictionary[word] = math.ceil(float(frequency)) if frequency else None
        if len(dictionary) > MAX_DICTIONARY_WORDS:
            raise UserError(
                f"{path} has more than the limit of {MAX_DICTIONARY_WORDS:,} words. Shorten it."
            )
    if not dictionary:
        raise UserError(f"{path} holds no Chinese words. Give data.dictionary one on each line.")
    return dictionary


class WordFinder:
    """Cuts given words out of a text, the leftmost and longest first."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(words)
        self._prefixes = {word[:end] for word in self._words for end in range(1, len(word) + 1)}

    def split(self, text: str, split_rest: Callable[[str], list[str]]) -> Iterator[str]:
        done = 0
        for start in range(len(text)):
            if start >= done and (end := self._end_of_word(text, start)):
                before = text[done:start].removesuffix(" ")  # a space goes with the word after it
                yield from split_rest(before)
                yield text[done + len(before) : end]
                done = end
        yield from split_rest(text[done:])

    def _end_of_word(self, text: str, start: int) -> int | None:
        """`T恤` is not in `CAT恤`."""
        found, end = None, start + 1
        while end <= len(text) and text[start:end] in self._prefixes:
            if text[start:end] in self._words and not _INSIDE_LATIN.match(text, end):
                found = end
            end += 1
        return None if found and _INSIDE_LATIN.match(text, start) else found
