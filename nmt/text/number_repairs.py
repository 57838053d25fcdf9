"""Slips that a model makes around numbers, and that the source is enough to correct."""

import re
from collections.abc import Iterator, Sequence

from nmt.text.spans import Span

_CONJUNCTION = re.compile("(?i),? ?(?:to|and|or|until|through|[到至和或、~–—-]) ?")
_COMMA = re.compile("[,，] ?")
_YEAR = re.compile("(?:[0-9]{1,3}|1[0-9]{3}|2[01][0-9]{2})(?:[-–][12][0-9]{3}|[-–][0-9]{2})?")
_SPEAKS_OF_YEARS = re.compile(
    r"(?i)year|jahr|año|ann[oié]|[年岁]|\b(?:yrs?|ans|b\.?c|a\.?d|bce|ce)\b"
)
_YEAR_WORD = re.compile("年(?![级轻青纪龄度])")
_CONTEXT = 40


def with_series_in_order(filled: list[Span], spans: Sequence[Span], text: str) -> list[Span]:
    """No language turns `from 10 to 20` or `1, 2 and 3` around."""
    written = set(filled)
    in_order: dict[Span, Iterator[Span]] = {}
    for series in _series(spans, text):
        in_order |= dict.fromkeys(series, filter(written.__contains__, series))
    return [next(in_order[span]) if span in in_order else span for span in filled]


def _series(spans: Sequence[Span], text: str) -> list[list[Span]]:
    groups: list[list[Span]] = []
    for span in spans:
        before = groups[-1][-1] if groups else None
        joint = (
            text[before.end : span.start] if before and before.kind == span.kind != "term" else ""
        )
        if _CONJUNCTION.fullmatch(joint) or _COMMA.fullmatch(joint):
            groups[-1].append(span)
        else:
            groups.append([span])
    # Two numbers and a comma, as in `In 2020, 5 people left`, are no series.
    return [
        group
        for group in groups
        if len(group) > 2
        or (len(group) == 2 and _CONJUNCTION.fullmatch(text, group[0].end, group[1].start))
    ]


def without_false_year(span: Span, text: str, following: str) -> str:
    """Most long numbers in training are years, so a model takes `room 4172` for one."""
    if not _YEAR_WORD.match(following) or _YEAR.fullmatch(span.targets[0]):
        return following
    near = max(span.start - _CONTEXT, 0), span.end + _CONTEXT
    return (
        following
        if span.kind == "amount" or _SPEAKS_OF_YEARS.search(text, *near)
        else following[1:]
    )
