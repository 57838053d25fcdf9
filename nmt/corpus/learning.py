"""A pipeline from the words of the training pairs."""

import logging
import math
from collections import Counter
from collections.abc import Sequence

from nmt.config.data import DataSettings
from nmt.corpus.lexicon import Lexicon
from nmt.corpus.routing import Routed
from nmt.text.cleaning import Cleaner
from nmt.text.conventions import learn_conventions
from nmt.text.pipeline import Pipeline, Side
from nmt.text.units import UNITS
from nmt.text.words import Segmenter

# Search's usual limit on the output suits targets with up to so many tokens for a source token.
_USUAL_LENGTH_RATIO = 1.25


def learn_pipeline(
    settings: DataSettings,
    cleaners: Sequence[Cleaner],
    segmenters: Sequence[Segmenter],
    routed: Routed,
    lexicon: Lexicon,
) -> Pipeline:
    kinds = settings.source_units, settings.target_units
    word_counts = routed.source_counts, routed.target_counts
    (source, source_tokens), (target, target_tokens) = (
        _learn_side(settings, *parts)
        for parts in zip(kinds, cleaners, segmenters, word_counts, strict=True)
    )
    return Pipeline(
        settings.portable(),
        source,
        target,
        learn_conventions(routed.sample.sources()),
        math.ceil(max(target_tokens / max(source_tokens, 1) / _USUAL_LENGTH_RATIO, 1)),
        _word_translations(lexicon, target) if target.subwords.unknown_ids else {},
    )


def _learn_side(
    settings: DataSettings, kind: str, cleaner: Cleaner, segmenter: Segmenter, counts: Counter[str]
) -> tuple[Side, int]:
    """The side, and how many tokens its training text has."""
    units = UNITS[kind].learn(counts, settings.vocab_size, settings.min_count)
    tokens = sum(len(units.encode(word)) * count for word, count in counts.items())
    words = max(counts.total(), 1)
    if units.unknown_ids:
        unknown = sum(count for word, count in counts.items() if not units.knows(word))
        logging.getLogger("nmt").info(
            f"{unknown / words:.1%} of the {segmenter.language} words are unknown, with "
            f"data.min_count={settings.min_count} and data.vocab_size={settings.vocab_size}."
        )
    stretch = max(math.ceil(tokens / words), 1) if units.spells_out else 1
    return Side(cleaner, segmenter, units, stretch), tokens


def _word_translations(lexicon: Lexicon, target: Side) -> dict[str, str]:
    """They replace unknown words, so of several the one that the model cannot write is best."""
    return {
        word.strip(): "".join(
            min(term.targets, key=lambda words: all(map(target.subwords.knows, words)))
        ).strip()
        for word, terms in lexicon.items()
        for term in terms
        if len(term.source) == 1
    }
