"""A line of a document to the segments that the model translates, and their output to text."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from nmt.languages import spaces_words
from nmt.text.spans import Span
from nmt.tokens import EOS, MARK, SLOTS

if TYPE_CHECKING:
    from nmt.text.pipeline import Pipeline


class Segment(NamedTuple):
    text: str
    ids: list[int]
    spans: tuple[Span, ...]


Line = list[Segment]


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
    text = pipeline.source.clean(raw)
    return [encode_segment(pipeline, text, find_terms(text) if find_terms else ())] if text else []


def encode_segment(pipeline: "Pipeline", text: str, spans: Sequence[Span]) -> Segment:
    encode = pipeline.source.encode
    ids: list[int] = []
    start = 0
    for index, span in enumerate(spans):
        ids += encode(text[start : span.start].strip())
        ids += [MARK, *encode(text[span.start : span.end]), SLOTS[index % len(SLOTS)]]
        start = span.end
    return Segment(text, [*ids, *encode(text[start:].strip()), EOS], tuple(spans))


def decode_segment(pipeline: "Pipeline", segment: Segment, ids: Sequence[int]) -> str:
    texts, run = [], []
    for id_ in ids:
        if id_ in SLOTS:
            texts += [pipeline.target.decode(run), segment.spans[id_ - SLOTS[0]].targets[0]]
            run = []
        else:
            run.append(id_)
    texts.append(pipeline.target.decode(run))
    return join_sentences(texts, pipeline.target.language).strip() or segment.text


def join_sentences(texts: Iterable[str], language: str) -> str:
    return (" " if spaces_words(language) else "").join(texts)
