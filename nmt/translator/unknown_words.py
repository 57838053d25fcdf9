"""The unknown words that a model in word units writes, filled in from the source.

Each becomes the translation of the source word that it attended to, or else a copy of that word
(Luong et al. 2015, Jean et al. 2015).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from nmt.text.pipeline import Pipeline
from nmt.text.segments import Segment, words_behind_ids
from nmt.text.subwords import in_bytes


def fill_unknown_words(
    pipeline: Pipeline, segment: Segment, tokens: Sequence[int], alignment: np.ndarray
) -> list[int]:
    """The tokens with each unknown one spelt in bytes, or left out if no word is left for it."""
    units = pipeline.target.subwords
    places = [place for place, token in enumerate(tokens) if token in units.unknown_ids]
    words = words_behind_ids(pipeline, segment)
    has_attention = alignment.shape[1] == len(segment.ids)
    chosen = (
        _attended(pipeline, words, alignment[places])
        if has_attention
        else (word for word, _ in words if _is_rare(pipeline, word))
    )
    filled = dict(zip(places, chosen, strict=False))

    ids, last = [], ""
    for place, token in enumerate(tokens):
        word = filled.get(place, "").strip()
        text = pipeline.translations.get(word, word)
        if token not in units.unknown_ids:
            ids.append(token)
        elif text and text != last:
            # Two copied names need a space between them, even in Chinese.
            is_apart = units.decode([token])[0] == " " or (last and (last[-1] + text[0]).isascii())
            ids += in_bytes(" " + text if is_apart else text)
        last = text
    return ids


def _attended(
    pipeline: Pipeline, words: list[tuple[str, range]], alignment: np.ndarray
) -> Iterator[str]:
    """A word such as `the` draws attention too, but is never what an unknown word stands for."""
    likely = [
        (word, ids)
        for word, ids in words
        if word.strip() in pipeline.translations or _is_rare(pipeline, word)
    ]
    for weights in alignment if likely else ():
        attention = [weights[ids.start : ids.stop].sum() for _, ids in likely]
        yield likely[np.argmax(attention)][0]


def _is_rare(pipeline: Pipeline, word: str) -> bool:
    """On either side: the word itself, or its translation."""
    translation = pipeline.translations.get(word.strip())
    if translation and not pipeline.target.knows(translation):
        return True
    return not pipeline.source.subwords.knows(word)
