"""Lines of raw text to their translations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from typing import Any

from nmt.bundle import SHIPPED_MODEL
from nmt.config.request import Request
from nmt.errors import UserError
from nmt.languages import same_direction
from nmt.limits import MAX_SENTENCE_TOKENS
from nmt.search.beam import Hypothesis, SearchSettings
from nmt.text.document import Line, encode_line
from nmt.text.pipeline import Pipeline
from nmt.text.segments import Segment
from nmt.text.spans import Span
from nmt.tokens import EOS
from nmt.translator.alignments import readable_alignment
from nmt.translator.drafting import Draft, Drafter
from nmt.translator.engine import Engine
from nmt.translator.members import load_members
from nmt.translator.networks import Model, on_device
from nmt.translator.results import Candidate, Translation, join


class Translator:
    def __init__(
        self,
        model: "Model | Sequence[Model]",
        pipeline: Pipeline,
        precision: str = "auto",
        threads: int | None = None,
        fast: bool = True,
    ) -> None:
        self.pipeline = pipeline
        self.languages = pipeline.source.language, pipeline.target.language
        self.engine = Engine(model, precision, threads, fast, pipeline.length_stretch)
        self._arguments = model, pipeline, precision, threads, fast

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Translator, self._arguments

    @classmethod
    def load(
        cls,
        folder: str | PathLike | Iterable[str | PathLike] = SHIPPED_MODEL,
        device: str = "auto",
        precision: str = "auto",
        threads: int | None = None,
        fast: bool = True,
    ) -> "Translator":
        """The model in a model or run folder, or the ensemble of those in a list of folders.

        `fast=False` runs it in plain torch.
        """
        models = load_members(folder)
        return cls(on_device(models, str(device)), models[0].pipeline, precision, threads, fast)

    def translate(
        self, lines: Iterable[str], beam: int = Request.beam, **options: Any
    ) -> list[Translation]:
        """One translation for each line. The options are the fields of `Request`."""
        if isinstance(lines, str):
            raise TypeError("translate takes a list of lines, as in translate([text])")
        lines = list(lines)
        for number, line in enumerate(lines, 1):
            if not isinstance(line, str):
                raise TypeError(f"line {number} is {line!r:.40}, and not a string")
        request = Request(beam, **options)
        find_terms = self._term_finder(request.glossary)
        encoded = [encode_line(self.pipeline, line, find_terms, request.split) for line in lines]
        return self.translate_encoded(encoded, **vars(request))

    def translate_encoded(self, lines: Sequence[Line], **options: Any) -> list[Translation]:
        """For lines that have been through the pipeline, as prepared dev and test data have."""
        request = Request(**options)
        segments = [segment for line in lines for segment in line]
        _refuse_overlong(segments)
        settings = SearchSettings(request.beam, 1, request.length_penalty, prune=not request.exact)
        if request.sample_seed is not None:
            settings = replace(settings, beam=1, sample_seed=request.sample_seed)
        drafter = Drafter(self.engine, self.pipeline, settings)
        is_strict = request.glossary_mode == "strict"
        drafts = drafter.with_every_term(segments) if is_strict else drafter.with_hints(segments)

        sentences = [_translation(drafter.text(draft), draft.hypothesis) for draft in drafts]
        if request.nbest > 1:
            self._add_runners_up(drafts, sentences, request)
        if request.alignments:
            self._add_alignments(drafts, sentences)
        rest, language = iter(sentences), self.pipeline.target.language
        return [join(list(islice(rest, len(line))), language, request.nbest) for line in lines]

    def _term_finder(self, glossary: object) -> Callable[[str], list[Span]] | None:
        if glossary is None:
            return None
        from nmt.glossary import Glossary

        if not isinstance(glossary, Glossary):
            raise TypeError("glossary must be a Glossary, as from Glossary.load(path, src, tgt)")
        src, tgt = self.languages
        if not same_direction(self.languages, (glossary.src, glossary.tgt)):
            raise UserError(
                f"The glossary is from {glossary.src} to {glossary.tgt}, and the model from "
                f"{src} to {tgt}. Load the glossary with the model's languages."
            )
        return glossary.find

    def _add_runners_up(
        self, drafts: list[Draft], sentences: list[Translation], request: Request
    ) -> None:
        """From a search of their own, so that the best translation does not depend on `nbest`."""
        # Some hypotheses spell the same text in different subwords, so spare ones are needed.
        settings = SearchSettings(request.beam + 2, 2 * request.nbest + 2, request.length_penalty)
        drafter = Drafter(self.engine, self.pipeline, settings)
        found = drafter.nbest([draft.segment for draft in drafts])
        for sentence, others in zip(sentences, found, strict=True):
            scores = {sentence.text: sentence.score}
            for other in others:
                if other.hypothesis.score <= sentence.score:
                    scores.setdefault(drafter.text(other), other.hypothesis.score)
            sentence.nbest[:] = map(Candidate._make, islice(scores.items(), request.nbest))
            sentence.nbest.extend(sentence.nbest[-1:] * (request.nbest - len(sentence.nbest)))

    def _add_alignments(self, drafts: list[Draft], sentences: list[Translation]) -> None:
        if all(each.attention == "none" for each in self.engine.networks.settings):
            raise UserError("This model has no attention, and so no alignments.")
        translated = [index for index, draft in enumerate(drafts) if draft.segment.ids]
        sources = [drafts[index].segment.ids for index in translated]
        targets = [[*drafts[index].hypothesis.tokens, EOS] for index in translated]
        followed = self.engine.follow(sources, targets)
        for index, target, (_, weights) in zip(translated, targets, followed, strict=True):
            alignment = readable_alignment(self.pipeline, drafts[index].segment, target, weights)
            sentences[index].alignments.append(alignment)


def _translation(text: str, hypothesis: Hypothesis) -> Translation:
    _, score, cut_off, forced = hypothesis
    return Translation(text, score, cut_off, forced, [Candidate(text, score)], [])


def _refuse_overlong(segments: Iterable[Segment]) -> None:
    for segment in segments:
        if len(segment.ids) > MAX_SENTENCE_TOKENS:
            raise UserError(
                f"The line that starts {segment.text[:30]!r} has {len(segment.ids):,} subwords, "
                f"and at most {MAX_SENTENCE_TOKENS:,} can go whole. Leave out --no-split."
            )
