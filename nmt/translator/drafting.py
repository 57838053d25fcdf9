"""Each segment's best translation, with the model's say in the glossary's terms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from nmt.search.beam import Hypothesis, SearchSettings
from nmt.text.document import with_terms
from nmt.text.pipeline import Pipeline
from nmt.text.segments import Segment, decode_segment, encode_segment
from nmt.text.spans import Span
from nmt.tokens import EOS
from nmt.translator.engine import Engine
from nmt.translator.unknown_words import fill_unknown_words

# A hint may lower a sentence's log-probability by this much. Chosen on dev data.
_HINT_ALLOWANCE = 4.0

_NOTHING_TO_TRANSLATE = Hypothesis([], 0.0, cut_off=False, forced=False)


class Draft(NamedTuple):
    segment: Segment
    hypothesis: Hypothesis
    tokens: list[int]  # those of the hypothesis, with its unknown words filled in


@dataclass(frozen=True)
class Drafter:
    engine: Engine
    pipeline: Pipeline
    settings: SearchSettings

    def text(self, draft: Draft) -> str:
        return decode_segment(self.pipeline, draft.segment, draft.tokens)

    def nbest(self, segments: Sequence[Segment]) -> list[list[Draft]]:
        found = iter(self.engine.search([each.ids for each in segments if each.ids], self.settings))
        drafts = [
            [
                Draft(each, one, one.tokens)
                for one in (next(found) if each.ids else [_NOTHING_TO_TRANSLATE])
            ]
            for each in segments
        ]
        if self.pipeline.target.subwords.unknown_ids:
            self._fill_unknown_words(drafts)
        return drafts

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
        """Translates without the terms, and then weighs each that the result lacks."""
        marking = partial(with_terms, self.pipeline)
        drafts = self.with_every_term([marking(segment, []) for segment in segments])
        taken, doubtful = defaultdict(list), []
        for index, segment in enumerate(segments):
            for term in self._lacking(segment, drafts[index]):
                words = segment.text[term.start : term.end]
                is_rare = not self.pipeline.source.knows(words)
                # Lists made by machine map words to themselves, which is right only for a name.
                if _is_copy(term, words) and (words.islower() or not is_rare):
                    continue
                if is_rare:
                    taken[index].append(term)
                else:
                    doubtful.append((index, term))

        hinted = self.with_every_term([marking(segments[i], [term]) for i, term in doubtful])
        theirs = self._unmarked_log_probs(hinted)
        own = self._unmarked_log_probs([drafts[index] for index, _ in doubtful])
        for (index, term), with_hint, without in zip(doubtful, theirs, own, strict=True):
            if with_hint > without - _HINT_ALLOWANCE:
                taken[index].append(term)

        marked = [marking(segments[index], sorted(terms)) for index, terms in taken.items()]
        for index, draft in zip(taken, self.with_every_term(marked), strict=True):
            drafts[index] = draft
        return drafts

    def _lacking(self, segment: Segment, draft: Draft) -> list[Span]:
        terms = [span for span in segment.spans if span.kind == "term"]
        text = self.text(draft) if terms else ""
        return [term for term in terms if not any(target in text for target in term.targets)]

    def _fill_unknown_words(self, drafts: list[list[Draft]]) -> None:
        unknown = self.pipeline.target.subwords.unknown_ids
        lacking = [
            (ranking, rank, draft)
            for ranking in drafts
            for rank, draft in enumerate(ranking)
            if not unknown.isdisjoint(draft.tokens)
        ]
        followed = self.engine.follow(
            [draft.segment.ids for *_, draft in lacking], [draft.tokens for *_, draft in lacking]
        )
        for (ranking, rank, draft), (_, alignment) in zip(lacking, followed, strict=True):
            tokens = fill_unknown_words(self.pipeline, draft.segment, draft.tokens, alignment)
            ranking[rank] = draft._replace(tokens=tokens)

    def _unmarked_log_probs(self, drafts: Sequence[Draft]) -> list[float]:
        """How likely each finished text is, given its source with nothing marked."""
        pipeline, target = self.pipeline, self.pipeline.target
        sources = [
            encode_segment(pipeline, draft.segment.text, ()).ids or [EOS] for draft in drafts
        ]
        targets = [[*target.encode(target.clean(self.text(draft))), EOS] for draft in drafts]
        return [float(log_probs.sum()) for log_probs, _ in self.engine.follow(sources, targets)]


def _is_copy(term: Span, words: str) -> bool:
    """Also of an inflected form: `live` for `lived`, or `living`."""
    return all(
        target.lower()[: max(len(target) - 1, 2)] in words.lower() for target in term.targets
    )


def _using(draft: Draft, place: int, target: str) -> Draft:
    spans = list(draft.segment.spans)
    spans[place] = spans[place]._replace(targets=(target,))
    return draft._replace(segment=draft.segment._replace(spans=tuple(spans)))
