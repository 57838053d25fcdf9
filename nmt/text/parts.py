"""Cut a line, with its spans, into the parts that are translated one by one."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

from nmt.text.quantities import has_decimal_comma
from nmt.text.sentences import divide, sentence_starts
from nmt.text.spans import Span, not_cutting, overlaid
from nmt.text.verbatim import is_emoji

Part = tuple[str, list[Span]]

_LIST_MARKER = re.compile(r"(?:[-*+•·>]|#{1,6}|\(?[0-9]{1,2}[.)]|\(?[a-z]\)) |[0-9]{1,2}、|[•●■]")
# Not the brackets of `file(s)`.
_ASIDE = re.compile(r"(?: |(?<=[^\x00-\x7f]))\([^()]++\)(?![A-Za-z])|(?<=.)（[^（）]++）")


def split_line(line: Part, language: str, limit: int, has_brackets: bool) -> list[Part]:
    """Its sentences, with none longer than `limit` characters."""
    text = line[0]
    starts = sentence_starts(text, has_decimal_comma(language))
    if marker := _LIST_MARKER.match(text):
        starts = sorted({marker.end(), *starts})
    return [
        part
        for sentence in _cut(line, starts)
        for inner in _cut(sentence, [_after_emoji(*sentence)])
        for clause in _asides_last(inner, has_brackets)
        for part in _cut(clause, divide(*clause, limit))
    ]


def _after_emoji(text: str, spans: list[Span]) -> int:
    start = 0
    for span in spans:
        if span.start > start + text.startswith(" ", start) or not is_emoji(span.targets[0]):
            break
        start = span.end
    return start


def _asides_last(sentence: Part, has_brackets: bool) -> list[Part]:
    """The sentence, and then what has no place in its grammar.

    That is an emoji at the end of a clause and, for a model that never met any, brackets.
    """
    text, spans = sentence
    asides = _closing_emoji(text, spans)
    if not has_brackets:
        brackets = [Span(*aside.span(), (), "verbatim") for aside in _ASIDE.finditer(text)]
        asides = overlaid(not_cutting(brackets, spans), asides)
    if not asides:
        return [sentence]
    cuts = [cut for aside in asides for cut in (aside.start, aside.end)]
    stretches = list(_stretches(sentence, cuts))
    rest: list[Span] = []
    length = 0
    for kept, kept_spans in stretches[::2]:
        rest += (span.shifted(length) for span in kept_spans)
        length += len(kept)
    parts = [("".join(kept for kept, _ in stretches[::2]), rest), *stretches[1::2]]
    return [stripped for part in parts for stripped in _cut(part, ())]


def _closing_emoji(text: str, spans: list[Span]) -> list[Span]:
    """Each with the space before it."""
    found: list[Span] = []
    for span in reversed(spans):
        is_last = text[span.end : span.end + 1] in ",.?!，。？！"
        if (is_last or (found and found[-1].start == span.end)) and is_emoji(span.targets[0]):
            found.append(span._replace(start=span.start - text.endswith(" ", 0, span.start)))
    return found[::-1]


def _cut(part: Part, cuts: Iterable[int]) -> Iterator[Part]:
    for text, spans in _stretches(part, cuts):
        if stripped := text.lstrip():
            yield stripped.rstrip(), [span.shifted(len(stripped) - len(text)) for span in spans]


def _stretches(part: Part, cuts: Iterable[int]) -> Iterator[Part]:
    """What lies between the sorted cuts, but for cuts that fall within a span."""
    text, spans = part
    starts = [span.start for span in spans]
    places = [(cut, bisect_left(starts, cut)) for cut in (0, *cuts, len(text))]
    places = [(cut, index) for cut, index in places if not index or spans[index - 1].end <= cut]
    for (start, first), (end, last) in pairwise(places):
        yield text[start:end], [span.shifted(-start) for span in spans[first:last]]
