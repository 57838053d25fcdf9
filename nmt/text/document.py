"""A line of a document to the segments that the model translates, and their texts to a line."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from nmt.errors import UserError
from nmt.languages import spaces_words
from nmt.limits import MAX_LINE_CHARACTERS
from nmt.text.alphabets import HANZI
from nmt.text.number_spans import number_writer
from nmt.text.parts import split_line
from nmt.text.segments import Segment, encode_segment
from nmt.text.sentences import OPENERS
from nmt.text.spans import Span, blotted, not_cutting, overlaid
from nmt.text.verbatim import clean_around_verbatim, find_foreign, find_verbatim
from nmt.tokens import EOS

if TYPE_CHECKING:
    from nmt.text.pipeline import Pipeline


Line = list[Segment]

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
    parts = [(text, spans)]
    if split:
        parts = split_line(parts[0], side.language, limit, pipeline.conventions.has_brackets)
    return [encode_segment(pipeline, *part) for part in parts]


def with_terms(pipeline: "Pipeline", segment: Segment, terms: list[Span]) -> Segment:
    """The segment with only these of its terms. What the others covered may be a span itself."""
    if sum(span.kind == "term" for span in segment.spans) == len(terms):
        return segment
    return encode_segment(pipeline, segment.text, _find_spans(pipeline, segment.text, terms))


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
    language = pipeline.source.language
    find_numbers = number_writer(language, pipeline.target.language).spans
    spans = find_verbatim(text)
    if terms:
        # A term may be part of a name such as `HIV-1`, but not of a link or of `200 million`.
        values = [span for span in find_numbers(text) if span.kind != "verbatim"]
        terms = not_cutting(terms, spans + values)
        spans = overlaid(terms, spans)
        text = blotted(text, terms, "\0")
    return overlaid(overlaid(spans, find_numbers(text)), find_foreign(text, language))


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
