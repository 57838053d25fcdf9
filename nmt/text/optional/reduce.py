"""Steps that leave less than a sentence. A target must stay whole, so they are for the source."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from nmt.languages import base_language
from nmt.text.memo import Memo
from nmt.text.normalize import Step, collapse_spaces
from nmt.text.presegmented import join_words
from nmt.text.words import Segmenter, blank_spacy

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_MAYBE_PUNCTUATION = re.compile(r"[^\w\s]|_")


@cache
def remove_stop_words(language: str) -> Step | None:
    stop_words = blank_spacy(language).Defaults.stop_words
    if not stop_words:
        return None
    # spaCy's Chinese list includes punctuation and digits, which have steps of their own.
    stop_words = {word for word in stop_words if any(map(str.isalpha, word))}
    return _on_each_word(language, lambda word: "" if word.lower() in stop_words else word)


@cache
def lemmatize(language: str) -> Step | None:
    import simplemma

    base = base_language(language)
    try:
        simplemma.lemmatize("a", base)
    except ValueError:
        return None
    return _on_each_word(language, lambda word: simplemma.lemmatize(word, base))


@cache
def stem(language: str) -> Step | None:
    from Stemmer import Stemmer

    try:
        return _on_each_word(language, Stemmer(base_language(language)).stemWord)
    except KeyError:
        return None


def remove_digits(text: str) -> str:
    return collapse_spaces(_NUMBER.sub("", text))


def remove_punctuation(text: str) -> str:
    return collapse_spaces(_MAYBE_PUNCTUATION.sub(_without_mark, text))


def _without_mark(mark: re.Match[str]) -> str:
    """Nothing inside `don't`, a space in `and/or`, and the point of `3.5` stays."""
    around = mark.string[max(mark.start() - 1, 0) : mark.end() + 1]
    if not unicodedata.category(mark[0]).startswith("P") or _NUMBER.fullmatch(around):
        return mark[0]
    return "" if mark[0] in "'’" else join_words(f"{around[0]} {around[-1]}")[1:-1]


def _on_each_word(language: str, change: Callable[[str], str]) -> Step:
    def changed(spaced_word: str) -> str:
        word = spaced_word.lstrip()
        if not any(map(str.isalpha, word)):
            return spaced_word
        new = change(word)
        # The `n't` of `don't` becomes a word of its own.
        is_freed = new.isalpha() and not {"'", "’"}.isdisjoint(word[:2])
        return " " * is_freed + spaced_word.removesuffix(word) + new

    segmenter, changes = Segmenter(language), Memo(changed)
    return lambda text: collapse_spaces("".join([changes[word] for word in segmenter(text)]))
