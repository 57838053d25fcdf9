"""The model's say in a glossary: which target of a term to use, and whether to take a hint.

Both compare finished texts by their probability given the source with no term marked in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from nmt.search.beam import Hypothesis
from nmt.text.document import Segment, decode_segment, encode_segment
from nmt.text.pipeline import Pipeline
from nmt.text.spans import Span
from nmt.tokens import EOS
from nmt.translator.engine import Engine

# A hint is taken unless it lowers the log-probability by more than this for each term.
HINT_BONUS = 4.0


class Draft(NamedTuple):
    """A segment, and the model's best output for it."""

    segment: Segment
    hypothesis: Hypothesis

    def text(self, pipeline: Pipeline) -> str:
        return decode_segment(pipeline, self.segment, self.hypothesis.tokens)


def terms_of(segment: Segment) -> list[Span]:
    return [span for span in segment.spans if span.kind == "term"]


def without_terms(pipeline: Pipeline, segment: Segment) -> Segment:
    spans = [span for span in segment.spans if span.kind != "term"]
    return encode_segment(pipeline, segment.text, spans)


def choose_targets(engine: Engine, pipeline: Pipeline, drafts: Sequence[Draft]) -> list[Draft]:
    """The drafts with the likeliest target of each term put first, where it is the one used."""
    options = [
        (index, place, target)
        for index, draft in enumerate(drafts)
        for place, span in enumerate(draft.segment.spans)
        if len(span.targets) > 1
        for target in span.targets
    ]
    variants = [_using(drafts[index], place, target) for index, place, target in options]
    chosen = list(drafts)
    scores = _log_probs(engine, pipeline, variants)
    # The likeliest comes last, and so stays; of equals, the one that the glossary lists first.
    for option in sorted(range(len(options)), key=lambda option: (scores[option], -option)):
        index, place, target = options[option]
        chosen[index] = _using(chosen[index], place, target)
    return chosen


def choose_hints(
    engine: Engine, pipeline: Pipeline, plain: Sequence[Draft], hinted: Sequence[Draft]
) -> list[Draft]:
    """For each sentence, the draft with the glossary's terms or the one without."""
    scores = _log_probs(engine, pipeline, [*plain, *hinted])
    return [
        taken
        if gained + HINT_BONUS * len(unused_terms(pipeline, taken.segment, own)) > kept
        else own
        for own, taken, kept, gained in zip(
            plain, hinted, scores, scores[len(plain) :], strict=False
        )
    ]


def unused_terms(pipeline: Pipeline, segment: Segment, draft: Draft) -> list[Span]:
    text = draft.text(pipeline)
    return [term for term in terms_of(segment) if not any(word in text for word in term.targets)]


def _using(draft: Draft, place: int, target: str) -> Draft:
    spans = list(draft.segment.spans)
    spans[place] = spans[place]._replace(targets=(target,))
    return draft._replace(segment=draft.segment._replace(spans=tuple(spans)))


def _log_probs(engine: Engine, pipeline: Pipeline, drafts: Sequence[Draft]) -> list[float]:
    source, target = pipeline.source, pipeline.target
    sources = [[*source.encode(draft.segment.text), EOS] for draft in drafts]
    targets = [[*target.encode(target.clean(draft.text(pipeline))), EOS] for draft in drafts]
    return [float(log_probs.sum()) for log_probs, _ in engine.follow(sources, targets)]
