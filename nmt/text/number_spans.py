"""The numbers of a source sentence as spans, each written as the target language writes it."""

import re
from decimal import Decimal
from functools import cache

from nmt.languages import base_language, is_chinese, is_simplified_chinese
from nmt.text.dates import write_date
from nmt.text.quantities import (
    CODE,
    DATE,
    DECADE,
    HANZI_SCALE,
    ORDINAL,
    TIME,
    Quantity,
    counts_in_hanzi,
    has_decimal_comma,
    quantity_reader,
)
from nmt.text.spans import Kind, Span

CHINESE_CURRENCIES = {"$": "美元", "US$": "美元", "€": "欧元", "£": "英镑"}
_TO_TRADITIONAL = str.maketrans("万亿欧镑", "萬億歐鎊")
_SCALES = {
    "zh": {"万亿": 10**12, "亿": 10**8, "万": 10**4},
    "ja": {"兆": 10**12, "億": 10**8, "万": 10**4},
    "en": {" trillion": 10**12, " billion": 10**9, " million": 10**6},
}
_SWAP_SEPARATORS = str.maketrans(",.", ".,")
# English puts a plain number after these: `第3章` is `Chapter 3`.
_NUMBERED_PARTS = tuple("章课課页頁节節条條号號卷集题題行")

_SCALE_WORDS = re.compile(
    rf"(?!百万富){HANZI_SCALE}+|(?: (?:hundred|thousand|million|billion|trillion)\b)+"
)
_DIGIT = re.compile("[0-9]")
_LARGE_HANZI = re.compile("[0-9十百千万萬亿億〇零]|一[七八九]|月")
_LARGE_ENGLISH = re.compile("[0-9]|hundred|thousand|illion|per ?cent|(?:ty|teen)[ -][aefnost]")


class NumberWriter:
    def __init__(self, src: str, tgt: str) -> None:
        self._languages = src, tgt
        self._from_chinese, self._to_chinese = is_chinese(src), is_chinese(tgt)
        self._scales = _SCALES.get(base_language(tgt), {})
        self._reads_scales = counts_in_hanzi(src) or counts_in_hanzi(tgt)
        self._to_english = base_language(tgt) == "en"
        self._to_traditional = self._to_chinese and not is_simplified_chinese(tgt)
        self._to_comma = has_decimal_comma(tgt)
        self._swaps_separators = has_decimal_comma(src) != self._to_comma
        from_english = base_language(src) == "en" and counts_in_hanzi(tgt)
        self._sign = (
            _LARGE_HANZI if counts_in_hanzi(src) else _LARGE_ENGLISH if from_english else _DIGIT
        )

    def may_have_spans(self, text: str) -> bool:
        return self._sign.search(text.lower()) is not None

    def spans(self, text: str) -> list[Span]:
        if not self.may_have_spans(text):
            return []
        return [
            Span(quantity.start, quantity.end, (self._write(quantity, text),), kind_of(quantity))
            for quantity in self.quantities(text)
            if is_carried(quantity)
        ]

    def quantities(self, text: str) -> list[Quantity]:
        found = quantity_reader(*self._languages).find(text)
        if self._from_chinese and self._to_english:
            return [_in_chinese_context(quantity, text) for quantity in found]
        return found

    def without_echo(self, written: str, following: str) -> str:
        """The model's text after a number, less a scale or unit that the number already has."""
        if self._reads_scales and (echo := _SCALE_WORDS.match(following)):
            following = following[echo.end() :]
        for unit in (*CHINESE_CURRENCIES.values(), "年代", "%"):
            if written.endswith(unit):
                return following.removeprefix(unit)
        return following

    def _write(self, quantity: Quantity, text: str) -> str:
        given, unit = text[quantity.start : quantity.end], quantity.unit
        if unit in (CODE, TIME):
            return given if self._to_chinese else given.replace("：", ":")
        if unit == DATE:
            return write_date(quantity.values, self._to_chinese)
        if quantity.scale == 1 and not quantity.is_spelled:
            # Figures keep their form: `007`, `1.50`, `10,000`.
            figures = given[_first_figure(given) : len(given) - _first_figure(given[::-1])]
            figures = figures.translate(_SWAP_SEPARATORS) if self._swaps_separators else figures
        else:
            figures = "-".join(self._write_value(abs(value)) for value in quantity.values)
        sign = "-" if quantity.values[0].is_signed() or given[0] in "-−" else ""
        written = sign + self._with_unit(figures, unit, given)
        if quantity.is_exceeded:
            return f"over {written}" if self._to_english else f">{written}"
        return written.translate(_TO_TRADITIONAL) if self._to_traditional else written

    def _write_value(self, value: Decimal) -> str:
        for word, scale in self._scales.items():
            if value >= scale and value * 1000 % scale == 0:
                return f"{(value / scale).normalize():f}{word}"
        grouping = "," if value >= 10_000 else ""  # not in a year
        figures = f"{value.normalize():{grouping}f}"
        return figures.translate(_SWAP_SEPARATORS) if self._to_comma else figures

    def _with_unit(self, figures: str, unit: str, given: str) -> str:
        if unit == "%":
            return f"{figures}%"
        if unit == ORDINAL:
            if self._to_english:
                return figures + _ordinal_suffix(figures)
            return f"{figures}." if self._to_comma else figures
        if unit == DECADE:
            if self._to_chinese:
                # `in her 20s` is an age.
                return f"{figures}年代" if len(figures) == 4 else figures
            return f"{figures}s" if self._to_english else given
        if self._to_chinese and unit in CHINESE_CURRENCIES:
            return figures + CHINESE_CURRENCIES[unit]
        return unit + figures


@cache
def number_writer(src: str, tgt: str) -> NumberWriter:
    return NumberWriter(src, tgt)


def kind_of(quantity: Quantity) -> Kind:
    if quantity.unit == CODE:
        return "verbatim"
    is_age = quantity.unit == DECADE and quantity.values[0] < 100
    return "count" if quantity.unit in ("", ORDINAL) or is_age else "amount"


def is_carried(quantity: Quantity) -> bool:
    """A model knows `three` and `forty` as words, and often they are no number: `no one`."""
    if not quantity.is_spelled or quantity.unit == "%":
        return True
    value = quantity.values[0]
    return value >= 100 or (value > 20 and value % 10 != 0 and value % 1 == 0)


def _first_figure(text: str) -> int:
    match = re.search(r"\.?[0-9]", text)
    return match.start() if match else 0


def _ordinal_suffix(figures: str) -> str:
    if figures[-2:-1] == "1":
        return "th"
    return {"1": "st", "2": "nd", "3": "rd"}.get(figures[-1], "th")


def _in_chinese_context(quantity: Quantity, text: str) -> Quantity:
    """`第3` is `3rd` and `90年代` is `90s`."""
    start, end, values = quantity[:3]
    if quantity.unit or len(values) != 1 or values[0] % 1:
        return quantity
    after = text[end : end + 3].lstrip()
    if after.startswith("年代"):
        return quantity._replace(end=text.index("年代", end) + 2, unit=DECADE)
    is_ranked = text[start - 1 : start] == "第" and not after.startswith(_NUMBERED_PARTS)
    if is_ranked or after.startswith(("世纪", "世紀")):
        return quantity._replace(unit=ORDINAL)
    return quantity
