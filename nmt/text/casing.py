"""Write a sentence with the capitals and quotation marks that the model was trained on."""

import re
from collections.abc import Callable, Mapping

from nmt.text.conventions import WORD, Conventions

# Shorter words in capitals may well be acronyms: `US`, `WHO`.
_SHOUTED = re.compile("[A-Z]{4}")
_OPENING = "\"“'‘(¿¡"
_TITLE_WORDS = 4


def restyle(text: str, conventions: Conventions, is_common: Callable[[str], bool]) -> str:
    """Every character keeps its place, so that spans stay true."""
    if not text.isascii() or "'" in conventions.substitutes:
        for mark, substitute in conventions.substitutes.items():
            text = text.replace(mark, substitute)
    if conventions.case != "sentence":
        return _changed(text, text.lower()) if conventions.case else text
    if text.isupper() and WORD.fullmatch(text) and not is_common(text.lower()):
        return text
    if text.isupper() or text.islower() or (text.istitle() and text.count(" ") >= _TITLE_WORDS - 1):
        text = _usual_case(text, conventions.casings)
    elif _SHOUTED.search(text):
        text = WORD.sub(lambda word: _calmed(word[0], conventions.casings, is_common), text)
    return text if text[:1].isupper() else _capitalised(text)


def _changed(before: str, after: str) -> str:
    """A few letters change length with their case: `ß`, `İ`."""
    return after if len(after) == len(before) else before


def _usual_case(text: str, casings: Mapping[str, str]) -> str:
    characters = list(text)
    last_start = 0
    for word in WORD.finditer(text):
        for start in (word.start(), last_start):
            given = text[start : word.end()]
            default = given.lower() if start == word.start() else None
            if form := casings.get(given.lower(), default):
                characters[start : word.end()] = _changed(given, form)
        last_start = word.start()
    return re.sub(r"(?<=[.?!] )\w", _upper, "".join(characters))


def _upper(letter: re.Match[str]) -> str:
    return _changed(letter[0], letter[0].upper())


def _calmed(word: str, casings: Mapping[str, str], is_common: Callable[[str], bool]) -> str:
    if not word.isupper() or not _SHOUTED.match(word):
        return word
    lower = word.lower()
    return _changed(word, casings.get(lower, lower if is_common(lower) else word))


def _capitalised(text: str) -> str:
    start = len(text) - len(text.lstrip(_OPENING))
    word = WORD.match(text, start)
    if not word or not word[0].islower():  # not `iPhone`
        return text
    return text[:start] + _changed(text[start], text[start].upper()) + text[start + 1 :]
