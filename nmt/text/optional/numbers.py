"""Steps that write numbers in digits, and dates as `2021-03-05`."""

import re
from contextlib import suppress
from datetime import date

from nmt.languages import base_language, is_chinese
from nmt.text.normalize import Step

_SMALLEST_IN_DIGITS = 10  # `one of them` and `一起` hold no quantity

_DIGIT = "〇零一二两三四五六七八九"
_UNIT = "十百千万亿"
_NUMERALS = f"[{_DIGIT}{_UNIT}]"
# It starts with a digit or 十, unlike `万一` and `千万`, and has a unit, unlike `三四`.
_CHINESE_NUMBER = re.compile(
    rf"(?<![\d几数点{_DIGIT}{_UNIT}])(?=[{_DIGIT}][{_UNIT}]|十{_NUMERALS}){_NUMERALS}{{2,30}}+"
    rf"(?!几|{_NUMERALS})"
)
_GROUPED_DIGITS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})++(?!,?\d)")
# text2num is quadratic in the length of what it is handed.
_STRETCH = re.compile(r".{1,500}(?:[,.;!?] |$)|.{1,500}\b|.{1,500}")

_FIELD = rf"\d{{1,2}}|[{_DIGIT}十]{{1,3}}"
_CHINESE_DATE = re.compile(rf"(\d{{4}}|[{_DIGIT}]{{4}}) ?年 ?({_FIELD}) ?月 ?({_FIELD}) ?[日号]")
_YEAR_FIRST = re.compile(r"(?<![\w./-])(\d{4})[./-](\d\d?)[./-](\d\d?)(?![./-]?\d)", re.ASCII)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_ENGLISH_DATE = re.compile(rf"\b(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH}),? [12]\d{{3}}\b")


def numbers(language: str) -> Step | None:
    if is_chinese(language):
        from cn2an import cn2an

        def in_digits(number: re.Match[str]) -> str:
            with suppress(ValueError):
                return str(cn2an(number[0], "normal"))
            return number[0]

        return lambda text: _ungrouped(_CHINESE_NUMBER.sub(in_digits, text))

    from text_to_num import alpha2digit

    base = base_language(language)
    try:
        alpha2digit("", base)
    except ValueError:
        return None

    def step(text: str) -> str:
        text = _STRETCH.sub(lambda part: alpha2digit(part[0], base, _SMALLEST_IN_DIGITS), text)
        return _ungrouped(text) if base == "en" else text  # elsewhere a comma may be the point

    return step


def _ungrouped(text: str) -> str:
    return _GROUPED_DIGITS.sub(lambda number: number[0].replace(",", ""), text)


def dates(language: str) -> Step | None:
    """Only whole dates with one reading: `3/5/2021` has two, and stays."""
    if is_chinese(language):
        from cn2an import cn2an

        def read(found: re.Match[str]) -> date:
            fields = (
                each if each.isdecimal() else cn2an(each, "normal") for each in found.groups()
            )
            return date(*map(int, fields))

        pattern = _CHINESE_DATE
    elif base_language(language) == "en":
        from dateutil.parser import parse

        def read(found: re.Match[str]) -> date:
            return parse(found[0]).date()

        pattern = _ENGLISH_DATE
    else:
        return None

    def iso(found: re.Match[str]) -> str:
        with suppress(ValueError):
            day = date(*map(int, found.groups())) if found.re is _YEAR_FIRST else read(found)
            return day.isoformat()
        return found[0]

    return lambda text: pattern.sub(iso, _YEAR_FIRST.sub(iso, text))
