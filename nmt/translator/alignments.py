"""Attention between ids, to attention between the texts that the ids stand for."""

from collections.abc import Iterator, Sequence

import numpy as np

from nmt.text.number_repairs import with_series_in_order
from nmt.text.pipeline import Pipeline, Side
from nmt.text.segments import Segment
from nmt.text.spans import Span
from nmt.tokens import MARK, SLOTS, SPECIAL_COUNT
from nmt.translator.results import Alignment


def readable_alignment(
    pipeline: Pipeline, segment: Segment, target: Sequence[int], weights: np.ndarray
) -> Alignment:
    """Ids that make one unit share a column, which adds their weights, or a row, their mean."""
    originals = [segment.text[span.start : span.end] for span in segment.spans]
    fillings = [span.targets[0] for span in _spans_as_written(segment, target)]
    columns, source_texts = zip(*_units(pipeline.source, segment.ids, originals), strict=True)
    rows, target_texts = zip(*_units(pipeline.target, target, fillings), strict=True)
    sums = np.add.reduceat(np.add.reduceat(weights, columns, axis=1), rows, axis=0)
    shares = sums / sums.sum(axis=1, keepdims=True)
    return Alignment(list(source_texts), list(target_texts), shares.tolist())


def _spans_as_written(segment: Segment, target: Sequence[int]) -> list[Span]:
    waiting: dict[int, list[Span]] = {slot: [] for slot in SLOTS}
    for slot, span in zip((id_ for id_ in segment.ids if id_ in SLOTS), segment.spans, strict=True):
        waiting[slot].append(span)
    written = [waiting[id_].pop(0) for id_ in target if id_ in SLOTS]
    return with_series_in_order(written, segment.spans, segment.text)


def _units(side: Side, ids: Sequence[int], span_texts: list[str]) -> Iterator[tuple[int, str]]:
    """Where each unit starts, and its text: a subword, a character's bytes, or a whole span."""
    spans, start, is_marked = iter(span_texts), 0, False
    for at, id_ in enumerate(ids):
        is_marked = id_ == MARK or (is_marked and id_ not in SLOTS)
        if is_marked:
            continue
        if id_ in SLOTS:
            text = side.prefix + next(spans)
        elif id_ < SPECIAL_COUNT:
            [text] = side.pieces([id_])
        else:
            text = side.subwords.decode(ids[start : at + 1])
        # A lone space, or the first bytes of a character, goes with what follows.
        if text.strip():
            yield start, text
            start = at + 1
