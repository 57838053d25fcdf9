"""Cut a line, with its spans, into the parts that are translated one by one."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

from nmt.text.quantities import has_decimal_comma
from nmt.text.sentences import divide, sentence_starts
from nmt.text.spans import Span
from nmt.text.verbatim import is_emoji

Part = tuple[str, list[Span]]

_LIST_MARKER = re.compile(r"(?:[-*+•·>]|#{1,6}|\(?[0-9]{1,2}[.)]|\(?[a-z]\)) |[0-9]{1,2}、|[•●■]")
# Not the brackets of `file(s)`.
_ASIDE = re.compile(r"(?: |(?<=[^\x00-\x7f]))\([^()]++\)(?![A-Za-z])|(?<=.)（[^（）]++）")


def split_line(line: Part, language: str, limit: int, keeps_asides: bool) -> list[Part]:
    """Its sentences, with none longer than `limit` characters."""
    text = line[0]
    starts = sentence_starts(text, has_decimal_comma(language))
    if marker := _LIST_MARKER.match(text):
        starts = sorted({marker.end(), *starts})
    return [
        part
        for sentence in _cut(line, starts)
        for inner in _cut(sentence, _emoji_edges(*sentence))
        for clause in ([inner] if keeps_asides else _asides_last(inner))
        for part in _cut(clause, divide(*clause, limit))
    ]


def _asides_last(sentence: Part) -> list[Part]:
    """A model that never met brackets drops what they hold, so that follows the sentence."""
    text, spans = sentence
    edges = [aside.span() for aside in _ASIDE.finditer(text)]
    if not edges:
        return [sentence]
    inner = {at for span in spans for at in range(span.start + 1, span.end)}
    cuts = [cut for edge in edges if inner.isdisjoint(edge) for cut in edge]
    stretches = list(_stretches(sentence, cuts))
    rest: list[Span] = []
    length = 0
    for kept, kept_spans in stretches[::2]:
        rest += (span.shifted(length) for span in kept_spans)
        length += len(kept)
    parts = [("".join(kept for kept, _ in stretches[::2]), rest), *stretches[1::2]]
    return [stripped for part in parts for stripped in _cut(part, ())]


def _emoji_edges(text: str, spans: list[Span]) -> list[int]:
    """An emoji before or after a sentence has no place in its grammar, so the model is spared."""
    emoji = [span for span in spans if is_emoji(text[span.start : span.end])]
    start, end = 0, len(text)
    for span in emoji:
        if span.start <= start + (start > 0 and text[start : start + 1] == " "):
            start = span.end
    for span in reversed(emoji):
        if span.end >= end - (text[end - 1] == " "):
            end = span.start
    return [start, end] if start < end else []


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
