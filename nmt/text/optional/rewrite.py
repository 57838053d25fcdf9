"""Steps that give a word its standard spelling."""

import re
from collections.abc import Sequence
from functools import cache

from nmt.languages import base_language
from nmt.text.alphabets import SPACED_LETTER
from nmt.text.memo import Memo
from nmt.text.normalize import Step, collapse_spaces
from nmt.text.words import blank_spacy

_WORD_WITH_APOSTROPHE = re.compile(r"(?<![\w'’])[A-Za-z]++(?:['’][a-z]++)++")
# Not a piece of `didn't`, `e-mail` or `example.com`; a short word has too many neighbours.
_WHOLE_WORD = re.compile(r"(?<![^\s(\"“])[^\W\d_]{4,30}+(?=[.,;:!?)\"”]*+(?:\s|$))")


def variants(table: Sequence[tuple[str, str]], language: str) -> Step:
    """Replace whole words or phrases, the longest first. A lower-case entry also fits `Title`."""
    standard = {_capitalized(old): _capitalized(new) for old, new in table} | dict(table)
    pattern = re.compile("|".join(map(_whole, sorted(standard, key=len, reverse=True))))
    return lambda text: collapse_spaces(pattern.sub(lambda found: standard[found[0]], text))


def _whole(phrase: str) -> str:
    """Hanzi have no word boundaries to respect."""
    starts, ends = (re.match(SPACED_LETTER, end) for end in (phrase[0], phrase[-1]))
    before = rf"(?<!{SPACED_LETTER})(?<!\w['’.-])" if starts else ""
    after = rf"(?!{SPACED_LETTER}|[.-]\w)" if ends else ""
    return before + re.escape(phrase) + after


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def contractions(language: str) -> Step | None:
    """Those that spaCy can spell out. `he's` and `I'd` each have two readings, and stay."""
    if base_language(language) != "en":
        return None
    rules = blank_spacy("en").tokenizer.rules
    from spacy.symbols import NORM, ORTH

    expansions = {}
    for contraction, tokens in rules.items():
        words = " ".join(token.get(NORM, token[ORTH]) for token in tokens)
        if len(tokens) > 1 and not re.search("['’]|^(?i:ai) ", words):
            words = re.sub(r"^i\b", "I", words).replace("can not", "cannot")
            expansions[contraction] = _capitalized(words) if contraction[0].isupper() else words
    return lambda text: _WORD_WITH_APOSTROPHE.sub(lambda w: expansions.get(w[0], w[0]), text)


@cache
def spelling(language: str) -> Step | None:
    """An unknown lower-case word becomes the commonest word that is one edit away."""
    from spellchecker import SpellChecker

    if base_language(language) not in SpellChecker.languages():
        return None
    checker = SpellChecker(base_language(language), distance=1)

    def correct(word: str) -> str:
        candidates = checker.candidates(word) if word.islower() else None
        # Sorted, since the library breaks a tie differently in each process.
        return max(sorted(candidates or [word]), key=checker.__getitem__)

    corrections = Memo(correct)
    return lambda text: _WHOLE_WORD.sub(lambda word: corrections[word[0]], text)
