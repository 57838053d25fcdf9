"""Letters and digits become narrow, and punctuation after hanzi wide.

Not with NFKC, which would turn `，！？（）` into ASCII.
"""

import re

from nmt.text.alphabets import HANZI

_TO_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("。"): ord(".")}
_WIDE_FORMS = re.compile("[！-～]+。?|(?<=[A-Za-z0-9])。")
_WIDE_PAUSE = re.compile("(?<=[A-Za-zＡ-Ｚａ-ｚ][，；！。])(?=[A-Za-zＡ-Ｚａ-ｚ])")
_WIDE_WORD = "[０-９Ａ-Ｚａ-ｚ]++"
_THOUSANDS = "(?<=[０-９])，(?=[０-９]{3}(?![０-９]))"
_WIDE_WORDS = re.compile(f"{_WIDE_WORD}(?:(?:[．：／＠＿－]++|{_THOUSANDS}){_WIDE_WORD})*")

_TO_WIDE = str.maketrans(",;:?!.", "，；：？！。")
_NARROW_PUNCTUATION = re.compile("[,;:?!.(]")
_AFTER_HANZI = rf"(?:(?<=[{HANZI}])|(?<=[{HANZI}][”’」』》）]))"
# Not the start of `甲!=乙`, of the query in `/北京?page=2`, of `好:)` or of `等等...`
_NARROW_AFTER_HANZI = re.compile(
    rf"{_AFTER_HANZI}(?:[?!]++(?![A-Za-z_]{{0,30}}=)|,|[;:](?![-:=()/\\])|\.(?![.\w]| \.)) *"
)
_PARENTHESIS_AFTER_HANZI = re.compile(rf"(?<=[{HANZI}])\(([^\W_][^()（）]*+)\)")
_DOT_BETWEEN_HANZI = re.compile(rf"{_AFTER_HANZI}\.(?=[{HANZI}])")


def narrow_everything(text: str) -> str:
    """For a language that has no use for full-width forms."""
    if text.isascii():
        return text
    return _WIDE_FORMS.sub(_narrowed, _WIDE_PAUSE.sub(" ", text))


def narrow_words(text: str) -> str:
    """Narrow letters and digits, and the marks inside `３．５`; other punctuation stays wide."""
    return _WIDE_WORDS.sub(_narrowed, text)


def chinese_width(text: str) -> str:
    text = narrow_words(text)
    if not _NARROW_PUNCTUATION.search(text):
        return text
    widened = _PARENTHESIS_AFTER_HANZI.sub(r"（\1）", text)
    widened = _NARROW_AFTER_HANZI.sub(lambda marks: marks[0].rstrip().translate(_TO_WIDE), widened)
    # A dot between hanzi joins a name, as in `约翰.史密斯`, unless the writer ends sentences so.
    if "。" in widened and "。" not in text:
        return _DOT_BETWEEN_HANZI.sub("。", widened)
    return widened


def _narrowed(match: re.Match[str]) -> str:
    return match[0].translate(_TO_NARROW)
