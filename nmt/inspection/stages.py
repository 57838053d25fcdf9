"""A sentence at each stage of the pipeline."""

from typing import NamedTuple

from nmt.text.document import encode_line
from nmt.text.normalize import one_line
from nmt.text.pipeline import Pipeline, Side
from nmt.text.verbatim import clean_around_verbatim
from nmt.tokens import BOS, EOS, PAD


class Stages(NamedTuple):
    raw: str
    changes: list[tuple[str, str]]  # each cleaning step that altered the text, and its result
    cleaned: str
    words: list[str]
    rows: list[list[int]]  # the ids that the model gets: a row for each sentence of a source


def stages_of(pipeline: Pipeline, side: Side, raw: str) -> Stages:
    changes, text = [], one_line(raw)
    for name, step in side.cleaner.steps:
        before, text = text, clean_around_verbatim(text, step)
        if text != before:
            changes.append((name, text))
    cleaned = clean_around_verbatim(raw, side.clean)
    if side is pipeline.source:
        rows = [segment.ids for segment in encode_line(pipeline, raw) if segment.ids]
    else:
        rows = [[BOS, *side.encode(cleaned), EOS]]
    return Stages(raw, changes, cleaned, visible_words(side, cleaned), rows)


def visible_words(side: Side, cleaned: str) -> list[str]:
    return [word.strip() for word in side.words(cleaned) if word.strip()]


def padded(rows: list[list[int]]) -> list[list[int]]:
    width = max(map(len, rows), default=0)
    return [row + [PAD] * (width - len(row)) for row in rows]
