"""The methods that are switched on, as one function of a pair and a random generator."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from nmt.augment.bpe_dropout import BpeDropout
from nmt.augment.eda import Eda
from nmt.augment.sample import Sample
from nmt.augment.synonyms import find_synonyms
from nmt.augment.tfidf import TfIdfReplacement
from nmt.augment.word_dropout import WordDropout
from nmt.config.augment import AugmentSettings
from nmt.corpus.prepared import EncodedPairs
from nmt.errors import UserError
from nmt.text.pipeline import Pipeline

# A method leaves its argument as it is, and its result depends on the ids and the generator alone.
Method = Callable[[list[int], Random], list[int]]


@dataclass(frozen=True)
class Noise:
    source_methods: Sequence[Method]
    target_methods: Sequence[Method]

    def __call__(
        self, source: list[int], target: list[int], rng: Random
    ) -> tuple[list[int], list[int]]:
        for method in self.target_methods:
            target = method(target, rng)
        return self.source(source, rng), target

    def source(self, ids: list[int], rng: Random) -> list[int]:
        for method in self.source_methods:
            ids = method(ids, rng)
        return ids


def make_noise(
    settings: AugmentSettings,
    pipeline: Pipeline,
    pairs: EncodedPairs,
    untranslated: Sequence[list[int]] = (),
) -> Noise | None:
    """Words and their weights are learnt from `pairs`, and from any `untranslated` sources."""
    if not settings.is_on:
        return None
    source, target = _bpe_dropout(settings.bpe_dropout, pipeline)
    if settings.changes_words:
        source = [*_word_methods(settings, Sample(pipeline, pairs, untranslated)), *source]
    return Noise(source, target)


def _word_methods(settings: AugmentSettings, sample: Sample) -> list[Method]:
    methods: list[Method] = []
    if settings.eda:
        needs_synonyms = {"replace", "insert"} & set(settings.eda_operations)
        synonyms = find_synonyms(settings.synonyms, sample) if needs_synonyms else {}
        methods.append(Eda(sample.words, settings.eda, settings.eda_operations, synonyms))
    if settings.tfidf:
        methods.append(TfIdfReplacement(sample.words, settings.tfidf, sample.sentences))
    if settings.word_dropout:
        methods.append(WordDropout(sample.words, settings.word_dropout))
    return methods


def _bpe_dropout(rate: float, pipeline: Pipeline) -> tuple[list[Method], list[Method]]:
    if not rate:
        return [], []
    units = pipeline.settings.source_units, pipeline.settings.target_units
    if "bpe" not in units:
        raise UserError(
            f"augment.bpe_dropout needs BPE, and the units are {units[0]} and {units[1]}. "
            "Switch it off, or set data.source_units or data.target_units to bpe."
        )
    if units[0] != units[1]:
        logging.getLogger("nmt").info("BPE-dropout applies only to the side whose units are bpe.")
    return (
        [BpeDropout(pipeline.source.subwords, rate)] if units[0] == "bpe" else [],
        [BpeDropout(pipeline.target.subwords, rate)] if units[1] == "bpe" else [],
    )
