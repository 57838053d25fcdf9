"""A sentence with its spans to the ids that the model reads, and the model's ids to text."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from nmt.languages import spaces_words
from nmt.text.alphabets import HANZI_RUN, LETTER
from nmt.text.casing import restyle
from nmt.text.conventions import STOPS
from nmt.text.number_repairs import with_series_in_order, without_false_year
from nmt.text.number_spans import number_writer
from nmt.text.punctuation import (
    as_chinese_marks,
    frame_of,
    framed,
    in_width_of,
    join_around_spans,
    missing_stop,
)
from nmt.text.spans import Span, assign_slots, blotted, gaps
from nmt.tokens import EOS, MARK

if TYPE_CHECKING:
    from nmt.text.pipeline import Pipeline, Side

_OPENS = re.compile('["“]|^[(（]')
# The segmenter gets a plain word in place of a link, and so splits what is around it as usual.
_STAND_IN = " link"


class Segment(NamedTuple):
    text: str  # cleaned, with the capitals and punctuation that it was given in
    ids: list[int]  # empty if there is nothing for the model to translate
    spans: tuple[Span, ...]


def encode_segment(pipeline: "Pipeline", text: str, spans: Sequence[Span]) -> Segment:
    """`spans` are sorted and do not overlap. Each is written `MARK its words SLOT`."""
    side = pipeline.source
    if not spans and _is_whole(text) and LETTER.search(text):
        styled = restyle(text, pipeline.conventions, side.is_common)
        return Segment(text, [*side.encode(styled), EOS], ())
    if not any(LETTER.search(text, *gap) for gap in gaps(spans, len(text))) and all(
        len(span.targets) == 1 for span in spans
    ):
        return Segment(text, [], tuple(spans))

    stretches = map(side.encode_words, _stretches(pipeline, text, spans))
    ids = next(stretches)
    for slot in _slots(spans):
        ids += MARK, *next(stretches), slot, *next(stretches)
    return Segment(text, [*ids, EOS], tuple(spans))


def words_behind_ids(pipeline: "Pipeline", segment: Segment) -> list[tuple[str, range]]:
    """The words outside its spans, each with the places of its ids. Marks are left out."""
    found, start = [], 0
    for index, words in enumerate(_stretches(pipeline, segment.text, segment.spans)):
        for word in words:
            places = range(start, start + len(pipeline.source.encode_word(word)))
            start = places.stop
            if index % 2 == 0 and any(map(str.isalnum, word)):
                found.append((word, places))
        start += 1  # for MARK or the slot
    return found


def _stretches(pipeline: "Pipeline", text: str, spans: Sequence[Span]) -> list[list[str]]:
    """The words that the model reads: those before the first span, in it, after it, and so on."""
    side, conventions = pipeline.source, pipeline.conventions
    frame = frame_of(blotted(text, spans, "x"))
    first = len(frame.opening)
    shown, places = _with_stand_ins(text, spans, first, first + len(frame.core))
    styled = restyle(shown, conventions, side.is_common)
    styled += missing_stop(frame.core, conventions)
    styled += '"”'["“" in styled] * frame.leaves_quote_open

    cuts = [len(side.prefix) + cut for place in places for cut in place]
    stretches = list(_words_between(side, side.prefix + styled, cuts))
    for index, span in enumerate(spans):
        if span.kind == "verbatim":
            stretches[2 * index + 1] = []
    return stretches


def _slots(spans: Sequence[Span]) -> list[int]:
    return assign_slots(span.kind == "count" for span in spans)


def _is_whole(text: str) -> bool:
    return text[-1:] in STOPS and not _OPENS.search(text)


def _with_stand_ins(
    text: str, spans: Sequence[Span], start: int, end: int
) -> tuple[str, list[tuple[int, int]]]:
    """The text between `start` and `end` as the segmenter gets it, and the spans' places there."""
    is_upper = blotted(text, spans, " ").isupper()
    parts: list[str] = []
    places, length = [], 0
    for span in spans:
        before, words = text[start : span.start], text[span.start : span.end]
        if span.kind == "verbatim":
            before, words = before.removesuffix(" "), _STAND_IN.upper() if is_upper else _STAND_IN
            words = words if length + len(before) else words.lstrip()
        parts += before, words
        length += len(before) + len(words)
        places.append((length - len(words), length))
        start = span.end
    return "".join(parts) + text[start:end].rstrip(), places


def _words_between(side: "Side", text: str, cuts: list[int]) -> Iterator[list[str]]:
    """The words between cuts. The text is segmented whole, as training pairs are."""
    # A space belongs to the word after it, so the space before a span goes into the span.
    remaining = [
        cut - (index % 2 == 0 and text[cut - 1 : cut] == " " and cut not in cuts[index - 1 : index])
        for index, cut in enumerate(cuts)
    ][::-1]
    words: list[str] = []
    at = 0
    for word in side.words(text):
        while remaining and remaining[-1] < at + len(word):
            cut = remaining.pop()
            yield [*words, word[: cut - at]]
            words, word, at = [], word[cut - at :], cut
        words.append(word)
        at += len(word)
    yield words
    yield from ([] for _ in remaining)


def decode_segment(pipeline: "Pipeline", segment: Segment, ids: Sequence[int]) -> str:
    """Never blank: where the model writes nothing that shows, the source stands."""
    side, spans = pipeline.target, segment.spans
    if not segment.ids:
        return _filled_source(segment, side.language)
    if not spans and _is_whole(segment.text):
        return side.decode(ids).strip() or segment.text

    # In a line kept whole, spans may share a slot, and then they fill it in their order.
    waiting: dict[int, list[Span]] = {}
    for slot, span in zip(reversed(_slots(spans)), reversed(spans), strict=True):
        waiting.setdefault(slot, []).append(span)
    runs: list[list[int]] = [[]]
    filled = []
    for id_ in ids:
        if waiting.get(id_):
            filled.append(waiting[id_].pop())
            runs.append([])
        else:
            runs[-1].append(id_)
    texts = list(map(side.subwords.decode, runs))
    texts[0] = texts[0].lstrip()
    texts[-1] = texts[-1].rstrip()
    if not filled and not texts[0]:
        return _filled_source(segment, side.language)
    filled = with_series_in_order(filled, spans, segment.text)
    fillings = [span.targets[0] for span in filled]
    for after, span in enumerate(filled, 1):
        if span.kind in ("count", "amount"):
            writer = number_writer(pipeline.source.language, side.language)
            texts[after] = writer.without_echo(span.targets[0], texts[after])
        if span.kind != "term":
            texts[after] = without_false_year(span, segment.text, texts[after])
    frame = frame_of(blotted(segment.text, spans, "x"))
    opening, texts[-1] = framed(texts[-1], frame, pipeline.conventions, side.language)
    texts[0] = opening + texts[0]
    return join_around_spans(texts, fillings, side.language).strip() or segment.text


def _filled_source(segment: Segment, language: str) -> str:
    text, spans = segment.text, segment.spans
    parts = [in_width_of(language, text[start:end]) for start, end in gaps(spans, len(text))]
    fillings = [span.targets[0] for span in spans]
    if spaces_words(language):
        return join_around_spans(parts, fillings, language).strip()
    if any(map(HANZI_RUN.search, fillings)):
        parts = [as_chinese_marks(part) for part in parts]
    return join_around_spans(parts, fillings, language)
