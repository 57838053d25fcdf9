"""A line of a document to the segments that the model translates, and their texts to a line."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from nmt.errors import UserError
from nmt.languages import spaces_words
from nmt.limits import MAX_LINE_CHARACTERS
from nmt.text.alphabets import HANZI
from nmt.text.number_spans import number_writer
from nmt.text.quantities import has_decimal_comma
from nmt.text.segments import Segment, decode_segment, encode_segment
from nmt.text.sentences import OPENERS, divide, sentence_starts
from nmt.text.spans import Span, outside
from nmt.text.verbatim import clean_around_verbatim, find_foreign, find_verbatim, is_emoji
from nmt.tokens import EOS

if TYPE_CHECKING:
    from nmt.text.pipeline import Pipeline

__all__ = [
    "Line",
    "Segment",
    "decode_segment",
    "encode_line",
    "encode_segment",
    "join_sentences",
    "line_from_json",
]

Line = list[Segment]
Part = tuple[str, list[Span]]

# A model still copes with a sentence this much longer than the long ones of its training.
_STRETCH = 1.5
# For languages with spaces and without: the shortest limit, and the characters of a token.
_SHORTEST_LIMIT = {True: 80, False: 30}
_CHARACTERS_PER_TOKEN = {True: 3.5, False: 1.2}
# Most lines are one sentence with nothing to split, carry or restyle, and skip the search for it.
_PLAIN_SENTENCE = re.compile(
    r"(?:(?:I|[A-Z][a-z]++|A(?= ))(?:'[a-z]++)?+,?(?: [A-Z][a-z]++)?"
    rf"(?: [a-z](?:[a-z ,'-]++|[A-Z](?![A-Z]))*+)?[.?!]|[{HANZI}][{HANZI}，]*+[。？！])"
)
_LIST_MARKER = re.compile(r"(?:[-*+•·>]|#{1,6}|\(?[0-9]{1,2}[.)]|\(?[a-z]\)) |[0-9]{1,2}、|[•●■]")


def line_from_json(stored: list[Any]) -> Line:
    return [
        Segment(text, ids, tuple(Span(a, b, tuple(targets), kind) for a, b, targets, kind in spans))
        for text, ids, spans in stored
    ]


def encode_line(
    pipeline: "Pipeline",
    raw: str,
    find_terms: Callable[[str], list[Span]] | None = None,
    split: bool = True,
) -> Line:
    """A segment for each sentence, and for each part of an over-long one; none for a blank line."""
    if len(raw) > MAX_LINE_CHARACTERS:
        raise UserError(
            f"A line has {len(raw):,} characters, and the limit is {MAX_LINE_CHARACTERS:,}. "
            "Break it into several lines."
        )
    side, limit = pipeline.source, _longest_part(pipeline)
    is_plain = _PLAIN_SENTENCE.fullmatch(raw)
    text = (side.clean(raw) if is_plain else clean_around_verbatim(raw, side.clean)).strip()
    if not text:
        return []
    terms = find_terms(text) if find_terms else []
    if is_plain and text == raw and not terms and len(text) <= limit and _suits(pipeline, text):
        return [Segment(text, [*side.encode(text), EOS], ())]
    spans = _find_spans(pipeline, text, terms)
    parts = _parts(text, spans, side.language, limit) if split else [(text, spans)]
    return [encode_segment(pipeline, *part) for part in parts]


def _suits(pipeline: "Pipeline", plain: str) -> bool:
    """Whether a plain sentence is written as this model's sources were, and has no number."""
    conventions, source = pipeline.conventions, pipeline.source
    if plain.isascii() and (conventions.case != "sentence" or "'" in conventions.substitutes):
        return False
    is_spaced = bool(source.prefix)
    numbers = number_writer(source.language, pipeline.target.language)
    return plain.isascii() == is_spaced and not numbers.may_have_spans(plain)


def _longest_part(pipeline: "Pipeline") -> int:
    is_spaced = bool(pipeline.source.prefix)
    usual = max(pipeline.conventions.long_sentence * _STRETCH, _SHORTEST_LIMIT[is_spaced])
    return int(min(usual, pipeline.settings.max_length * _CHARACTERS_PER_TOKEN[is_spaced]))


def _find_spans(pipeline: "Pipeline", text: str, terms: list[Span]) -> list[Span]:
    src, tgt = pipeline.source.language, pipeline.target.language
    spans = find_verbatim(text)
    numbers = number_writer(src, tgt).spans(text)
    if terms:
        # A term wins over a link or number that it covers, but `COVID` is no term in `COVID-19`.
        terms = _not_cutting(_not_cutting(terms, spans), numbers)
        spans = sorted(terms + outside(spans, terms))
    for others in (numbers, find_foreign(text, src)):
        if others:
            spans = sorted(spans + outside(others, spans))
    return spans


def _not_cutting(terms: list[Span], spans: list[Span]) -> list[Span]:
    inner = {at for span in spans for at in range(span.start + 1, span.end)}
    return [term for term in terms if term.start not in inner and term.end not in inner]


def _parts(text: str, spans: list[Span], language: str, limit: int) -> list[Part]:
    starts = sentence_starts(text, has_decimal_comma(language))
    if marker := _LIST_MARKER.match(text):
        starts = sorted({marker.end(), *starts})
    if not starts and not spans and len(text) <= limit:
        return [(text, spans)]
    return [
        part
        for sentence in _cut((text, spans), starts)
        for inner in _cut(sentence, _emoji_edges(*sentence))
        for part in _cut(inner, divide(*inner, limit))
    ]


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
    """The stretches between the sorted cuts, but for cuts that fall within a span."""
    text, spans = part
    starts = [span.start for span in spans]
    places = [(cut, bisect_left(starts, cut)) for cut in (0, *cuts, len(text))]
    places = [(cut, index) for cut, index in places if not index or spans[index - 1].end <= cut]
    for (start, first), (end, last) in pairwise(places):
        stretch = text[start:end].lstrip()
        if stretch:
            shift = len(stretch) - end
            yield stretch.rstrip(), [span.shifted(shift) for span in spans[first:last]]


def join_sentences(texts: Iterable[str], language: str) -> str:
    """Chinese puts no space after its own marks. A link or a list's number still needs one."""
    texts = list(texts)
    if len(texts) < 2:
        return "".join(texts)
    join = _continued if spaces_words(language) else _unspaced
    return texts[0] + "".join(join(before, text) for before, text in pairwise(texts))


def _continued(before: str, text: str) -> str:
    # The model took a clause for a sentence, and gave it a capital.
    if before.endswith((",", ";")) and text.partition(" ")[0].lower() in OPENERS:
        return f" {text[0].lower()}{text[1:]}"
    return f" {text}"


def _unspaced(before: str, text: str) -> str:
    return f" {text}" if before[-1:].isascii() else text
