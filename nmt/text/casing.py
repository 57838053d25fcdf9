"""Write a sentence with the capitals and quotation marks that the model was trained on."""

import re
from collections.abc import Callable, Mapping

from nmt.text.conventions import OPENING_MARKS, STOPS, WORD, Conventions

# Shorter words in capitals may well be acronyms: `US`, `WHO`.
_SHOUTED = re.compile("[A-Z]{4}")
# Not that of `iPhone`.
_FIRST_LETTER = re.compile(rf"(?:^|(?<=[.?!] ))[{OPENING_MARKS}]{{0,3}}\w(?![A-Z])")
# Fewer words with a capital each are more likely a name than a heading.
_TITLE_WORDS = 4


def restyle(text: str, conventions: Conventions, is_common: Callable[[str], bool]) -> str:
    """Every character keeps its place, so that spans stay true."""
    if not text.isascii() or "'" in conventions.substitutes:
        for mark, substitute in conventions.substitutes.items():
            text = text.replace(mark, substitute)
    if conventions.case != "sentence":
        return _changed(text, text.lower()) if conventions.case else text
    if (
        text.isupper()
        and WORD.fullmatch(word := text.rstrip(STOPS))
        and not is_common(word.lower())
    ):
        return text
    if text.isupper() or (text.istitle() and text.count(" ") >= _TITLE_WORDS - 1):
        return _with_capitals(_changed(text, text.lower()), conventions.casings)
    if _SHOUTED.search(text):
        text = WORD.sub(lambda found: _calmed(found[0], conventions.casings, is_common), text)
    is_small = text.islower() or text.lstrip(OPENING_MARKS)[:1].islower()
    return _with_capitals(text, conventions.casings) if is_small else text


def _changed(before: str, after: str) -> str:
    """A few letters change length with their case: `ß`, `İ`."""
    return after if len(after) == len(before) else before


def _with_capitals(text: str, casings: Mapping[str, str]) -> str:
    """Names, two-word names and the start of each sentence get theirs; others stay."""
    characters = list(text)
    last_start = 0
    for word in WORD.finditer(text):
        for start in (word.start(), last_start):
            given = text[start : word.end()]
            if given in casings and not _ends_contraction(text, start):
                characters[start : word.end()] = _changed(given, casings[given])
        last_start = word.start()
    return _FIRST_LETTER.sub(_upper, "".join(characters))


def _ends_contraction(text: str, start: int) -> bool:
    return start > 1 and text[start - 1] in "'’" and text[start - 2].isalpha()


def _upper(letter: re.Match[str]) -> str:
    return _changed(letter[0], letter[0].upper())


def _calmed(word: str, casings: Mapping[str, str], is_common: Callable[[str], bool]) -> str:
    if not word.isupper() or not _SHOUTED.match(word):
        return word
    lower = word.lower()
    return _changed(word, casings.get(lower, lower if is_common(lower) else word))
