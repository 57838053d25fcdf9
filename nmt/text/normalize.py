"""The default cleaning steps. None changes what a sentence means.

Each runs on every sentence that is translated, so each begins with a cheap test for the usual
case, in which it has nothing to do.
"""

import html
import re
import unicodedata
from functools import cache
from html.entities import html5
from typing import Any

from nmt.text.alphabets import HANZI

# Only names that HTML defines and text seldom uses: `<name>` and `</s>` are text.
_BLOCK_TAGS = "p|div|li|ul|ol|tr|td|th|table|h[1-6]|blockquote|br|hr"
_INLINE_TAGS = "i|b|u|a|em|strong|font|span|small|big|sub|sup|code|mark|img"
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+)"""
_TAG = re.compile(
    rf"<(?P<closing>/)?(?P<name>(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS})"
    rf"(?P<attributes>(?:{_ATTRIBUTE})++)?\s*(?P<void>/)?>",
    re.IGNORECASE,
)
_SUBTITLE_STYLE = re.compile(r"\{\\(?:an?\d|pos\(|fad\(|f[ns]|[ibu][01]|\d?c&)[^{}]*\}")
# The semicolon is required: `html.unescape` alone reads `R&D&notes` as holding `&not`.
_ENTITY = re.compile(r"&(?:amp;(?=#|quot;|apos;))?(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,31};)")

_LINE_BREAKS = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")
_SURROGATES = re.compile("[\ud800-\udfff]")
# Joiners shape emoji, Persian and Indic text, so they go only where they can shape nothing.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    f"|(?<![^\x00-\x7f{HANZI}\u3000-\u303f\uff00-\uffef])[\u200c\u200d]+"
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

_WIDE_TO_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_WIDE_FORMS = re.compile("[！-～]+")
_WIDE_ALPHANUMERIC = "０-９Ａ-Ｚａ-ｚ"
_WIDE_WORDS = re.compile(f"[{_WIDE_ALPHANUMERIC}]+(?:[．：／＠＿－]+[{_WIDE_ALPHANUMERIC}]+)*")
_WIDE_PAUSE = re.compile("(?<=[A-Za-zＡ-Ｚａ-ｚ][，；！])(?=[A-Za-zＡ-Ｚａ-ｚ])")
_NARROW_TO_WIDE = str.maketrans(",;:?!.", "，；：？！。")
# Not the stop of `文件.txt` or `等等...`, nor the start of `好:)` or `甲!=乙`.
_NARROW_AFTER_HANZI = re.compile(
    rf"(?:(?<=[{HANZI}])|(?<=[{HANZI}][”’」』》）]))"
    r"(?:[?!]++(?!=)|,|[;:](?![-:=()/\\])|\.(?![.A-Za-z0-9]| \.)) *"
)
_NARROW_PUNCTUATION = re.compile("[,;:?!.]")


def one_line(text: str) -> str:
    """Text that one cell of a UTF-8 table can hold. No setting switches this off."""
    if not text.isprintable():
        text = _SURROGATES.sub("\ufffd", _LINE_BREAKS.sub(" ", text))
    return text


def strip_tags(text: str) -> str:
    """Remove HTML tags and subtitle styling, but not a tag that the sentence is talking about."""
    if "{\\" in text:
        text = _SUBTITLE_STYLE.sub("", text)
    if "<" not in text:
        return text
    tags = list(_TAG.finditer(text))
    opened = {tag["name"].lower() for tag in tags if not tag["closing"]}
    closed = {tag["name"].lower() for tag in tags if tag["closing"]}
    is_markup = (opened & closed) | {"br"}

    def replacement(tag: re.Match[str]) -> str:
        # Subtitles open italics on one line and close them on the next.
        at_edge = tag.end() == len(text) if tag["closing"] else tag.start() == 0
        if tag["name"].lower() in is_markup or tag["attributes"] or tag["void"] or at_edge:
            if tag["name"].lower() == "sup" and not tag["closing"]:
                return "^" if text[tag.start() - 1 : tag.start()].isdigit() else ""
            return " " if tag["block"] else ""
        return tag[0]

    return _TAG.sub(replacement, text)


def unescape_entities(text: str) -> str:
    return one_line(_ENTITY.sub(_character_of, text)) if "&" in text else text


def _character_of(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])


def strip_control(text: str) -> str:
    """Remove what cannot be seen, and write an accented letter as one character."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _TERMINAL_COLOUR.sub("", text))
    return unicodedata.normalize("NFC", text)


def collapse_spaces(text: str) -> str:
    # The plain space is the only printable one.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())


def narrow_everything(text: str) -> str:
    """For a language that has no use for full-width forms."""
    if text.isascii():
        return text
    return _WIDE_FORMS.sub(_narrowed, _WIDE_PAUSE.sub(" ", text))


def narrow_words(text: str) -> str:
    """Narrow letters and digits, and the marks inside `３．５`; other punctuation stays wide."""
    return _WIDE_WORDS.sub(_narrowed, text)


def _narrowed(match: re.Match[str]) -> str:
    return match[0].translate(_WIDE_TO_NARROW)


def chinese_width(text: str) -> str:
    text = narrow_words(text)
    if not _NARROW_PUNCTUATION.search(text):
        return text
    return _NARROW_AFTER_HANZI.sub(lambda marks: marks[0].rstrip().translate(_NARROW_TO_WIDE), text)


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
