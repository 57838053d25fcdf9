"""Where a training pair has, on both sides, what translation carries: copied text and numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal

from nmt.corpus.marking import AMOUNT, COUNT, SPELLED_COUNT, VERBATIM, Link
from nmt.text import numerals
from nmt.text.dates import write_date
from nmt.text.number_spans import CHINESE_CURRENCIES, is_carried, kind_of, number_writer
from nmt.text.quantities import CODE, DATE, DECADE, ORDINAL, TIME, Quantity, quantity_reader
from nmt.text.spans import outside, overlaid
from nmt.text.verbatim import find_foreign, find_verbatim

# `one` and `一` are seldom numbers.
_NUMBER_WORDS = frozenset(
    f" {form}"
    for word in (numerals.ENGLISH_NUMBERS.keys() | numerals.ENGLISH_SCALES) - {"one"}
    for form in (word, word.title())
)
_NUMBER_SIGN = re.compile("[0-9月二两兩三四五六七八九十百千万萬亿億]")
_CLOCK = re.compile(
    "(?P<hour>[0-9]{1,2}|[一二两兩三四五六七八九十]{1,3}) ?[点點时時]"
    "(?:(?P<half>半)|(?P<minute>[0-9]{1,2}|[零一二三四五六七八九十]{2,3})分?)?[钟鐘整]?"
)
_KINDS = {"verbatim": VERBATIM, "amount": AMOUNT, "count": COUNT}
_UNIT_WORDS = {**CHINESE_CURRENCIES, DECADE: "年代"}


def carried_stretches(
    source_words: list[str], target_words: list[str], src: str, tgt: str
) -> list[Link]:
    """The verbatim spans and numbers that both sides have, as places among the characters."""
    source = "".join(source_words)
    verbatim = overlaid(find_verbatim(source), find_foreign(source, src))
    has_numbers = _NUMBER_SIGN.search(source) or not _NUMBER_WORDS.isdisjoint(source_words)
    if not verbatim and not has_numbers:
        return []
    target = "".join(target_words)
    found = []
    for span in verbatim:
        text = span.targets[0]
        if source.count(text) == target.count(text) == 1:
            start = target.index(text)
            found.append((span.start, span.end, start, start + len(text), VERBATIM))
    if has_numbers:
        quantities = outside(number_writer(src, tgt).quantities(source), verbatim)
        candidates = quantity_reader(tgt, src).find(target) if quantities else []
        found += _number_stretches(quantities, source, candidates, target)
    return [
        (a - (source[a - 1 : a] == " "), b, c - (target[c - 1 : c] == " "), d, kind)
        for a, b, c, d, kind in found
    ]


def _number_stretches(
    quantities: list[Quantity], source: str, candidates: list[Quantity], target: str
) -> Iterator[Link]:
    for quantity in quantities:
        kind = _KINDS[kind_of(quantity)] if is_carried(quantity) else SPELLED_COUNT
        if kind == SPELLED_COUNT and quantity.values[0] < 2:
            continue
        given = source[quantity.start : quantity.end]
        places = _places_of(quantity, given, candidates, target)
        twins = [
            other
            for other in quantities
            if other.values == quantity.values
            and (other.values or source[other.start : other.end] == given)
        ]
        # A number that both sides repeat equally often is taken to keep its order.
        if len(places) == len(twins):
            yield quantity.start, quantity.end, *places[twins.index(quantity)], kind


def _places_of(
    quantity: Quantity, given: str, candidates: list[Quantity], target: str
) -> list[tuple[int, int]]:
    """Where the target has all that the quantity's slot would be filled with."""
    if quantity.unit == CODE:
        return [(c.start, c.end) for c in candidates if target[c.start : c.end] == given]
    same = [c for c in candidates if c.values == quantity.values]
    if quantity.unit == DATE and not same:
        month = write_date(quantity.values, in_chinese=False)
        return [found.span() for found in re.finditer(rf"\b{month}\b(?!,? [0-9])", target)]
    if quantity.unit == TIME:
        clocks = [c.span() for c in _CLOCK.finditer(target) if _minutes(c) == quantity.values[0]]
        return clocks or [(c.start, c.end) for c in same if c.unit == TIME]
    places = []
    word = _UNIT_WORDS.get(quantity.unit)
    for candidate in same:
        if word and target.startswith(word, candidate.end):
            places.append((candidate.start, candidate.end + len(word)))
        elif _counted(candidate) == _counted(quantity):
            places.append((candidate.start, candidate.end))
    return places


def _counted(quantity: Quantity) -> tuple[str, bool]:
    return "" if quantity.unit == ORDINAL else quantity.unit, quantity.is_exceeded


def _minutes(clock: re.Match[str]) -> Decimal | None:
    hour = numerals.read_hanzi(clock["hour"])
    minute = numerals.read_hanzi((clock["minute"] or "").lstrip("零") or "0")
    if hour is None or minute is None:
        return None
    return 60 * hour + (30 if clock["half"] else minute)
