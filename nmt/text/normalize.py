"""The default steps for invisible characters, spaces and traditional script.

Each runs on every sentence that is translated, so each begins with a cheap test for the usual
case, in which it has nothing to do.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from nmt.text.alphabets import HANZI

Step = Callable[[str], str]

_LINE_BREAKS = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")
_SURROGATES = re.compile("[\ud800-\udfff]")
# Joiners shape emoji, Persian and Indic text, so they go only where they can shape nothing.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    f"|(?<![^\x00-\x7f{HANZI}\u3000-\u303f\uff00-\uffef])[\u200c\u200d]+"
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Composing is quadratic in a run of accents, so it is handed a bounded stretch at a time.
_NON_ASCII_STRETCH = re.compile(".?[^\x00-\x7f]{1,300}")


def one_line(text: str) -> str:
    """Text that one cell of a UTF-8 table can hold. No setting switches this off."""
    if not text.isprintable():
        text = _SURROGATES.sub("\ufffd", _LINE_BREAKS.sub(" ", text))
    return text


def strip_control(text: str) -> str:
    """Remove what cannot be seen, and write an accented letter as one character."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _TERMINAL_COLOUR.sub("", text))
    if unicodedata.is_normalized("NFC", text):
        return text
    return _NON_ASCII_STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)


def collapse_spaces(text: str) -> str:
    # The plain space is the only printable one.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())


def simplify(text: str) -> str:
    if text.isascii():
        return text
    # OpenCC stops reading at a NUL.
    return "\0".join(map(_traditional_to_simplified().convert, text.split("\0")))


@cache
def _traditional_to_simplified() -> Any:
    from opencc import OpenCC

    # Not `tw2s`, which corrupts text that is already simplified.
    return OpenCC("t2s")
