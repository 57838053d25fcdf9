"""The units in which terms are compared: words, marks, and single characters of unspaced scripts.

Spaces and the hyphens inside words are no units, so `COVID-19` equals `COVID 19`.
"""

import re

from nmt.languages import is_simplified_chinese
from nmt.text.alphabets import HANGUL, HANZI, KANA, SOUTHEAST_ASIAN
from nmt.text.markup import strip_markup
from nmt.text.normalize import one_line, simplify, strip_control

# Korean has spaces, but joins its particles to the word before them.
_UNSPACED = HANZI + KANA + HANGUL + SOUTHEAST_ASIAN
_VOWEL_SIGNS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"


def _word_pattern(letter: str) -> re.Pattern[str]:
    # One word each: `3.5`, `.NET`, `O'Neil`, `won't`, `C++` and `C#`.
    return re.compile(
        rf"[a-z]++(?= )|[一-鿿]|"  # the usual cases, for speed
        rf"(?:[oO]'|(?<![^\s(])\.)?{letter}++(?:(?<=\d)[.,]\d{letter}*+)*+"
        rf"(?:(?:'[tT]|\+\+|#)(?!{letter}))?|[^\s-]|(?<!\w)-|-(?!\w)"
    )


_ASCII_WORD = _word_pattern("[a-zA-Z0-9_]")
_WORD = _word_pattern(rf"(?:[^\W{_UNSPACED}]|[{_VOWEL_SIGNS}])")
_SAME_MARKS = {
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys("’‘ʼ", "'"),
    **dict.fromkeys("‐‑–", "-"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("•・‧", "·"),
    "İ": "I",  # the one letter whose lower case is longer
}
_OTHER_MARK = re.compile(f"[{''.join(_SAME_MARKS)}]")


def plain_marks(text: str) -> str:
    """One form of each mark and width. Every character keeps its place."""
    return text if text.isascii() else _OTHER_MARK.sub(lambda mark: _SAME_MARKS[mark[0]], text)


def as_cleaned(texts: list[str], language: str) -> list[str]:
    """Texts as the default cleaning spells them, with plain marks; converted at once for speed."""
    joined = plain_marks("\n".join(strip_control(strip_markup(one_line(text))) for text in texts))
    if is_simplified_chinese(language):
        joined = simplify(joined)
    return joined.split("\n") if texts else []


def split_words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def word_starts(text: str, words: list[str]) -> list[int]:
    starts, end = [], 0
    for word in words:
        starts.append(text.index(word, end))
        end = starts[-1] + len(word)
    return starts
