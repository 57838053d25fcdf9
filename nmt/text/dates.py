"""Dates in English and Chinese. Their parts come in opposite orders, so each is carried whole."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from nmt.text.numerals import read_hanzi

# The year, the month and the day. What is not given is zero.
Date = tuple[Decimal, ...]

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(_MONTHS, 1)}
# In lower case, these two are verbs.
_MONTH = (
    rf"\b(?!may|mar)(?P<month>(?i:{'|'.join(_MONTHS)})\b"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b(?:\.(?= [0-9]))?)"
)
_DAY = "(?:[12][0-9]|3[01]|0?[1-9])(?i:st|nd|rd|th)?"
_NO_MORE = r"\b(?![-–:.,/][0-9]|%| (?:hundred|thousand|[mb]illion|percent))"
_ENGLISH = (
    rf"(?:(?<![\w$.,:/–-])(?P<day>{_DAY})(?: of)? )?{_MONTH}"
    rf"(?(day)|(?: (?P<later_day>{_DAY}){_NO_MORE})?)"
    rf"(?:(?:,| of)? (?P<year>[12][0-9]{{3}}){_NO_MORE})?"
)
_SMALL = "[0-9]{1,2}|[一二三四五六七八九十]{1,3}"
_CHINESE = (
    "(?<![0-9.一二三四五六七八九十])"
    "(?:(?P<year>[12][0-9]{3}|[一二][〇零一二三四五六七八九]{3}) ?年 ?)?"
    f"(?P<month>{_SMALL}) ?月份?(?: ?(?P<day>{_SMALL}) ?[日号號])?"
)
_compiled = cache(re.compile)


def find_dates(text: str, language: str) -> Iterator[tuple[int, int, Date]]:
    """The start, end and value of each date. A month that is only a word is left to the model."""
    if language not in ("en", "zh") or (language == "zh" and "月" not in text):
        return
    for match in _compiled(_ENGLISH if language == "en" else _CHINESE).finditer(text):
        if language == "en":
            day = (match["day"] or match["later_day"] or "0").rstrip("stndrhSTNDRH")
            month = _MONTH_NUMBERS.get(match["month"][:3].lower(), 0)
            parts = [Decimal(match["year"] or 0), Decimal(month), Decimal(day)]
        else:
            parts = [read_hanzi(part or "0") or Decimal(0) for part in match.groups()]
        is_more_than_a_word = parts[0] or parts[2] or match["month"].isdigit()
        is_read = language == "en" or bool(parts[0]) == bool(match["year"])
        if 1 <= parts[1] <= len(_MONTHS) and parts[2] <= 31 and is_more_than_a_word and is_read:
            yield *match.span(), tuple(parts)


def write_date(date: Date, in_chinese: bool) -> str:
    year, month, day = map(int, date)
    if in_chinese:
        return f"{year}年" * bool(year) + f"{month}月" + f"{day}日" * bool(day)
    day_and_comma = f" {day}{',' * bool(year)}" if day else ""
    return _MONTHS[month - 1] + day_and_comma + f" {year}" * bool(year)
