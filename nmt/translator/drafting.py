"""Each segment's best translation, with the model's say in the glossary's terms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from nmt.search.beam import Hypothesis, SearchSettings
from nmt.text.document import Segment, decode_segment, encode_segment, with_terms
from nmt.text.pipeline import Pipeline
from nmt.tokens import EOS
from nmt.translator.engine import Engine

# Both are log-probabilities, chosen on dev data. A hint is taken if the model finds it nearly as
# likely as its own word, or if its own word was a guess.
NEARLY_AS_LIKELY = 2.0
GUESSING = 2.0

_NOTHING_TO_TRANSLATE = Hypothesis([], 0.0, 0.0, cut_off=False, forced=False)


class Draft(NamedTuple):
    segment: Segment
    hypothesis: Hypothesis


@dataclass(frozen=True)
class Drafter:
    engine: Engine
    pipeline: Pipeline
    settings: SearchSettings

    def text(self, draft: Draft) -> str:
        return decode_segment(self.pipeline, draft.segment, draft.hypothesis.tokens)

    def nbest(self, segments: Sequence[Segment]) -> list[list[Draft]]:
        found = iter(self.engine.search([each.ids for each in segments if each.ids], self.settings))
        return [
            [Draft(each, one) for one in (next(found) if each.ids else [_NOTHING_TO_TRANSLATE])]
            for each in segments
        ]

    def with_every_term(self, segments: Sequence[Segment]) -> list[Draft]:
        """Of a term's several targets, the likeliest in its sentence is used."""
        drafts = [best for best, *_ in self.nbest(segments)]
        options = [
            (index, place, target)
            for index, segment in enumerate(segments)
            for place, span in enumerate(segment.spans)
            if len(span.targets) > 1
            for target in span.targets
        ]
        variants = [_using(drafts[index], place, target) for index, place, target in options]
        scores = self._unmarked_log_probs(variants)
        # The likeliest comes last, and so stays; of equals, the one that the glossary lists first.
        for option in sorted(range(len(options)), key=lambda option: (scores[option], -option)):
            index, place, target = options[option]
            drafts[index] = _using(drafts[index], place, target)
        return drafts

    def with_hints(self, segments: Sequence[Segment]) -> list[Draft]:
        """Translates without the terms, and then tries each that the result lacks."""
        marking = partial(with_terms, self.pipeline)
        drafts = self.with_every_term([marking(segment, []) for segment in segments])
        hints = [
            (index, span)
            for index, (segment, text) in enumerate(
                zip(segments, map(self.text, drafts), strict=True)
            )
            for span in segment.spans
            if span.kind == "term" and not any(target in text for target in span.targets)
        ]
        own = [drafts[index] for index, _ in hints]
        hinted = self.with_every_term([marking(segments[i], [term]) for i, term in hints])
        scores = self._unmarked_log_probs([*own, *hinted])
        taken = defaultdict(list)
        for at, (index, term) in enumerate(hints):
            is_plausible = scores[len(own) + at] > scores[at] - NEARLY_AS_LIKELY
            # A slot spares the model the choice of a word, so the gain is its doubt about it.
            doubt = hinted[at].hypothesis.log_prob - own[at].hypothesis.log_prob
            if is_plausible or doubt > GUESSING or not hinted[at].segment.ids:
                taken[index].append(term)
                drafts[index] = hinted[at]
        several = [index for index, terms in taken.items() if len(terms) > 1]
        together = self.with_every_term([marking(segments[i], taken[i]) for i in several])
        for index, draft in zip(several, together, strict=True):
            drafts[index] = draft
        return drafts

    def _unmarked_log_probs(self, drafts: Sequence[Draft]) -> list[float]:
        """How likely each finished text is, given its source with nothing marked."""
        pipeline, target = self.pipeline, self.pipeline.target
        sources = [
            encode_segment(pipeline, draft.segment.text, ()).ids or [EOS] for draft in drafts
        ]
        targets = [[*target.encode(target.clean(self.text(draft))), EOS] for draft in drafts]
        return [float(log_probs.sum()) for log_probs, _ in self.engine.follow(sources, targets)]


def _using(draft: Draft, place: int, target: str) -> Draft:
    spans = list(draft.segment.spans)
    spans[place] = spans[place]._replace(targets=(target,))
    return draft._replace(segment=draft.segment._replace(spans=tuple(spans)))
