"""Find the numbers in a text, with their values and what they count."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from math import prod
from typing import NamedTuple

from nmt.languages import base_language
from nmt.text import numerals
from nmt.text.alphabets import LATIN
from nmt.text.dates import find_dates
from nmt.text.spans import not_cutting, overlaid

# A unit is one of these, a currency sign, `%`, or empty.
ORDINAL, DECADE, DATE, TIME, CODE = "ordinal", "decade", "date", "time", "code"

_DECIMAL_COMMA = (
    "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl no pl pt ro ru sk sl sv tr uk vi"
)
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_SCALES = {
    "en": {**numerals.ENGLISH_SCALES, "bn": 10**9},
    "de": {"million": 10**6, "millionen": 10**6, "milliarde": 10**9, "milliarden": 10**9},
    "fr": {"million": 10**6, "millions": 10**6, "milliard": 10**9, "milliards": 10**9},
    "es": {"mil": 10**3, "millón": 10**6, "millones": 10**6},
}
# Within these bounds, the arithmetic of `Decimal` is exact.
_MAX_FIGURES = 18
_MAX_SPELLED = 16

_ALNUM = f"[{LATIN}0-9]"
_END = f"(?![{LATIN}])"
# `COVID-19`, `H1N1`, `v2.0.1`, `2019-nCoV` and telephone numbers.
_CODE = (
    rf"(?<!{_ALNUM})(?:(?!(?:US|HK|NT|A|C)\$)(?:[A-Za-z]++|(?:[A-Z][A-Za-z]*+-){{1,3}})(?=[0-9])"
    rf"|[0-9]++-(?=[a-z]?[A-Z]{{2}}|[a-z][A-Z]))"
    r"[A-Za-z0-9]++(?:[-.:](?=[0-9])[A-Za-z0-9]++|-[A-Z][A-Za-z0-9]*+)*+"
    r"|(?:\+[0-9]{1,3}[ -]?\(?[0-9]{1,4}\)?|\([0-9]{3,4}\))(?:[ -]?[0-9]{2,4}+){2,4}+(?![0-9])"
)
_FIGURES = (
    rf"(?P<minus>(?<![{LATIN}0-9%)-])[-−](?=[$€£¥￥]?[0-9]))?"
    rf"(?P<currency>(?:(?<!{_ALNUM})(?:US|HK|NT|A|C))?[$€£¥￥])?"
    r"(?P<figures>[0-9]{1,3}(?: [0-9]{3})* 000(?![0-9])"
    r"|(?:(?<![^\s($€£])\.)?[0-9]++(?:(?:[-–~.,:/^×]|：(?=[0-5][0-9])|[eE][-+]?)[0-9]++)*+)"
)
_PERCENT = r"(?P<percent> ?[%％]|(?i: per ?cent)\b)?"
# `5G` and `10km` are copied whole; the model translates the `am` of `9am`.
_LETTERS = rf"(?P<letters>(?![ap]\.?m\b|[AP]\.?M\b)[A-Za-z][A-Za-z0-9]*+|[‰²³½¼¾]|°[CF]?{_END})?"
HANZI_SCALE = "(?:[十万萬亿億](?![圣聖])|百(?![分度货貨科])|千(?![米克瓦卡赫焦]))"
_HANZI_DIGIT = f"[{''.join(numerals.HANZI_DIGITS)}]"
_WORD_STARTS = {word[:3] for word in (*numerals.ENGLISH_NUMBERS, *numerals.ENGLISH_SCALES, "half")}
# A cheap test that rules out most places in a text before the patterns are tried.
_MAY_START = (
    f"(?=[-−+(.$€£¥￥0-9十百{_HANZI_DIGIT[1:-1]}]|(?<![A-Za-z])(?:[A-Za-z-]{{1,40}}+[0-9$]|[Aa] |"
    + "|".join(sorted(case(s) for s in _WORD_STARTS for case in (str.lower, str.title, str.upper)))
    + "))"
)
_TIME = re.compile("([01]?[0-9]|2[0-4])[:：]([0-5][0-9])")
_RANGE_DASH = re.compile("[-–~]")
_RANGE_WORD = re.compile(" (?:to|or|and|bis|à|[-–]) |[-–~～到至或]")


class Quantity(NamedTuple):
    start: int
    end: int
    values: tuple[Decimal, ...]  # two for a range, three for a date; a time is in minutes
    unit: str = ""
    scale: Decimal = Decimal(1)  # what a word such as `million` multiplied the figures by
    is_spelled: bool = False
    is_exceeded: bool = False  # `200多万` is more than two million


@cache
def has_decimal_comma(language: str) -> bool:
    return base_language(language) in _DECIMAL_COMMA.split()


def counts_in_hanzi(language: str) -> bool:
    return base_language(language) in ("zh", "ja")


class QuantityReader:
    def __init__(self, language: str, other_language: str) -> None:
        # Chinese counts in ten thousands. Between other languages, `million` is left to the model.
        reads_words = counts_in_hanzi(language) or counts_in_hanzi(other_language)
        self._language = base_language(language)
        self._reads_dates = {self._language, base_language(other_language)} == {"en", "zh"}
        self._in_hanzi = counts_in_hanzi(language)
        self._scales = _SCALES.get(base_language(language), {}) if reads_words else {}
        self._group, self._point = ".," if has_decimal_comma(language) else ",."
        self._number = re.compile(
            rf"(?:[1-9][0-9]{{0,2}}(?:[ {self._group}][0-9]{{3}})+|[0-9]*)"
            rf"(?:[{self._point}][0-9]+)?"
        )
        scale, spelled = "(?!)", "(?!)"
        if self._in_hanzi:
            scale, spelled = _chinese_patterns()
        elif self._scales:
            scale = rf"(?i:[ -]?(?:{'|'.join(self._scales)}){_END}){{1,2}}"
            if base_language(language) == "en":
                spelled = _english_pattern()
        self._pattern = re.compile(
            f"{_MAY_START}(?:(?P<code>{_CODE})|(?P<share>百分之)?"
            f"(?:{_FIGURES}(?P<scale>{scale})?|(?P<spelled>{spelled})){_PERCENT}"
            f"(?(spelled)|{_LETTERS}))"
        )

    def find(self, text: str) -> list[Quantity]:
        found: list[Quantity] = []
        for quantity in self._read_all(text):
            if found and quantity.scale > 1:
                found[-1] = _sharing_scale(found[-1], quantity, text)
            found.append(quantity)
        if not found or not self._reads_dates:
            return found
        dates = [Quantity(*date, DATE) for date in find_dates(text, self._language)]
        return overlaid(not_cutting(dates, found), found)

    def _read_all(self, text: str) -> Iterator[Quantity]:
        for match in self._pattern.finditer(text):
            unit = "%" if match["percent"] or match["share"] else match["currency"] or ""
            if match["spelled"]:
                yield from self._read_spelled(match, unit)
            else:
                quantity = None if match["code"] else self._read_figures(match, unit)
                # The `万` of `3/10万` is still a word to translate.
                ends_in_word = (match["scale"] or "").strip().isalpha() and not match["letters"]
                end = match.start("scale") if ends_in_word else match.end()
                yield quantity or Quantity(match.start(), end, (), CODE)

    def _read_spelled(self, match: re.Match[str], unit: str) -> Iterator[Quantity]:
        words = match["spelled"]
        parts = list(words) if self._in_hanzi else re.split("[ -]", words.lower())
        if len(parts) > _MAX_SPELLED:
            return
        if self._in_hanzi:
            value = numerals.read_hanzi(re.sub("[多余]", "", words))
            scale = numerals.HANZI_SCALES.get(parts[-1], 1)
        else:
            value = numerals.read_english(words)
            scale = numerals.ENGLISH_SCALES.get(parts[-1], 1)
            unit = ORDINAL if parts[-1] in numerals.ENGLISH_ORDINALS else unit
        if value is not None:
            is_exceeded = "多" in parts or "余" in parts
            yield Quantity(*match.span(), (value,), unit, Decimal(scale), True, is_exceeded)

    def _read_figures(self, match: re.Match[str], unit: str) -> Quantity | None:
        figures, letters, words = match["figures"], match["letters"] or "", match["scale"] or ""
        if time := _TIME.fullmatch(figures):
            minutes = Decimal(60 * int(time[1]) + int(time[2]))
            return None if letters or words or unit else Quantity(*match.span(), (minutes,), TIME)
        parts = _RANGE_DASH.split(figures)
        if len(parts) > 2 or not all(map(self._is_number, parts)):
            return None
        group = f"[ {self._group}]"
        values = [Decimal(re.sub(group, "", part).replace(self._point, ".")) for part in parts]
        scale: Decimal | None = Decimal(1)
        if words and self._in_hanzi:
            total = numerals.read_hanzi(f"{values[-1]:f}{re.sub('[ 多余]', '', words)}")
            scale = total and total / values[-1]
            values[-1] = total or values[-1]
        elif words:
            scale = Decimal(prod(self._scales.get(w, 1) for w in re.findall(r"\w+", words.lower())))
            values[-1] *= scale
        elif match["currency"] and self._scales and letters.lower() in _MONEY_SCALES:
            scale, letters = Decimal(_MONEY_SCALES[letters.lower()]), ""
            values[-1] *= scale
        if letters.lower() in ("st", "nd", "rd", "th"):
            unit, letters = ORDINAL, ""
        elif letters == "s" and figures.endswith("0") and len(figures) in (2, 4):
            unit, letters = DECADE, ""
        if letters or not scale:
            return None
        if len(values) == 2 and values[0] * scale < values[1]:
            values[0] *= scale
        if match["minus"]:
            values[0] = -values[0]
        is_exceeded = "多" in words or "余" in words
        return Quantity(*match.span(), tuple(values), unit, scale, False, is_exceeded)

    def _is_number(self, figures: str) -> bool:
        return len(figures) <= _MAX_FIGURES and bool(self._number.fullmatch(figures))


quantity_reader = cache(QuantityReader)


def _sharing_scale(low: Quantity, high: Quantity, text: str) -> Quantity:
    """The `2` of `2 to 3 million` is two million."""
    if (
        len(low.values) == 1
        and low.scale == 1
        and low.unit in ("", high.unit, "$", "€", "£")
        and low.values[0] * high.scale < high.values[0]
        and _RANGE_WORD.fullmatch(text, low.end, high.start)
    ):
        return low._replace(values=(low.values[0] * high.scale,), scale=high.scale)
    return low


def _chinese_patterns() -> tuple[str, str]:
    """What follows the figures of `1亿2000万`, and a number with no figures."""
    scales = f"[多余]?{HANZI_SCALE}{{1,3}}"
    rest = "(?:零?[0-9]{1,4}+(?![.,][0-9]|[年月%]))?"
    scale = f" ?{scales}(?:零?[0-9]{{1,4}}{scales}){{0,3}}{rest}"
    numeral = f"(?:{_HANZI_DIGIT}|{HANZI_SCALE})"
    # `几十万` and `二十几` are not exact, and `三点五` alone may be a time.
    spelled = (
        f"(?<![几幾数數点點十百千万萬亿億])(?<!{_HANZI_DIGIT})(?:{_HANZI_DIGIT}|十){numeral}*+"
        f"(?:[多余]{HANZI_SCALE}++|[点點]{_HANZI_DIGIT}++(?:[万萬亿億]++|(?(share)|(?!))))?+"
        "(?![几幾]|火急)"
    )
    return scale, spelled


def _english_pattern() -> str:
    number = rf"(?:{'|'.join(numerals.ENGLISH_NUMBERS)})\b"
    cardinals = [word for word in numerals.ENGLISH_NUMBERS if word not in numerals.ENGLISH_ORDINALS]
    cardinal = rf"(?:{'|'.join(cardinals)})\b"
    scale = rf"(?:{'|'.join(numerals.ENGLISH_SCALES)})\b"
    # `and` joins `a hundred and five`, but parts `two hundred and three hundred`.
    joined = rf"(?:(?<=dred)|(?<=sand)|(?<=lion)) and {cardinal}(?! hundred)"
    # `thirty-first` is an ordinal, but `thirty-second` may be half a minute.
    ordinal = rf"(?:(?<=ty)-(?!second){number})?"
    return (
        rf"(?i:\b(?:(?:half )?a {scale}|{cardinal}|{scale})"
        rf"(?:[ -](?:{cardinal}|{scale})|{joined}| point {cardinal}| and a half(?= {scale}))*+"
        rf"{ordinal}|\b{number})"
    )
