"""Noise for people to read: text goes to ids, through training's own methods, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple

from nmt.augment.bpe_dropout import BpeDropout
from nmt.augment.noise import Method
from nmt.text.document import encode_line
from nmt.text.pipeline import Pipeline, Side
from nmt.text.spans import Span, gaps
from nmt.text.verbatim import clean_around_verbatim
from nmt.tokens import MARK, SLOTS, UNK

_HELD = MARK, SLOTS[0]


class Encoded(NamedTuple):
    ids: list[int]
    held: list[str]  # the text of each protected span among the ids, in order


@dataclass(frozen=True)
class Texts:
    pipeline: Pipeline
    find_terms: Callable[[str], list[Span]] | None = None

    def source(self, raw: str) -> Encoded:
        """What translation would carry as a span is protected."""
        line = encode_line(self.pipeline, raw, self.find_terms, split=False)
        if not line:
            return Encoded([], [])
        return _encode(self.pipeline.source, line[0].text, line[0].spans)

    def target(self, raw: str) -> Encoded:
        side = self.pipeline.target
        return _encode(side, clean_around_verbatim(raw, side.clean).strip(), ())


def noised(side: Side, encoded: Encoded, methods: Sequence[Method], rng: Random) -> str:
    """After BPE-dropout, which leaves the text as it is, the pieces are set apart."""
    ids = encoded.ids
    for method in methods:
        ids = method(ids, rng)
    in_pieces = any(isinstance(method, BpeDropout) for method in methods)
    runs: list[list[int]] = [[]]
    for id_ in ids:
        if id_ == MARK:
            runs.append([])
        elif id_ not in _HELD:
            runs[-1].append(id_)
    parts: list[str] = []
    for run, held in zip(runs, [*encoded.held, ""], strict=True):
        if in_pieces:
            parts += *side.pieces(run), "▁" + held[1:] if held.startswith(" ") else held
        else:
            parts += _decode(side, run), held
    return " ".join(filter(None, parts)) if in_pieces else _joined(parts, encoded).strip()


def _encode(side: Side, text: str, spans: Sequence[Span]) -> Encoded:
    text = text and side.prefix + text
    spans = [span.shifted(len(side.prefix)) for span in spans]
    ids: list[int] = []
    held = []
    for (start, end), span in zip(gaps(spans, len(text)), [*spans, None], strict=True):
        end -= bool(span) and text.endswith(" ", start, end)  # a space belongs to what follows
        for word in side.words(text[start:end]) if end > start else ():
            word_ids = side.encode_word(word)
            if side.subwords.decode(word_ids) != word:  # unknown to a vocabulary of words
                held.append(word)
                word_ids = _HELD
            ids += word_ids
        if span:
            held.append(text[end : span.end])
            ids += _HELD
    return Encoded(ids, held)


def _decode(side: Side, ids: list[int]) -> str:
    cuts = [-1, *(at for at, id_ in enumerate(ids) if id_ == UNK), len(ids)]
    stretches = (side.subwords.decode(ids[start + 1 : end]) for start, end in pairwise(cuts))
    return f"{side.prefix}<unk>".join(stretches)


def _joined(parts: list[str], encoded: Encoded) -> str:
    """Where deletion took all that stood between two spans, a space keeps `3到5` from being 35."""
    marks = [at for at, id_ in enumerate(encoded.ids) if id_ == MARK]
    for number, (first, second) in enumerate(pairwise(marks), 1):
        gap, after = parts[2 * number : 2 * number + 2]
        if second - first > len(_HELD) and not gap and not after.startswith(" "):
            parts[2 * number] = " "
    return "".join(parts)
