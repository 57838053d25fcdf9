"""A starting table for the embeddings of one side, from a vector file or a pretrained model.

Our units are not theirs. A fragment such as `umbre` means nothing to them, and `ten` in `often`
means the wrong thing. So a unit gets the mean vector of the words that it spells in the corpus.
"""

import logging
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from nmt.errors import UserError
from nmt.text.pipeline import Side
from nmt.tokens import SPECIAL_COUNT
from nmt.vectors.files import read_vectors
from nmt.vectors.fitting import fit_to_width
from nmt.vectors.hub import is_model, model_vectors
from nmt.vectors.space import unit_rows

MAX_SENTENCES = 100_000
_MAX_WORDS = 50_000
# The weight of a unit's own text, which so counts only if the corpus gives nothing better.
_OWN_TEXT = 0.01
_LOW_COVERAGE = 0.25

Spelling = tuple[int, ...]  # the ids of a word


def starting_table(
    origin: str, side: Side, width: int, sentences: Iterable[ArrayLike] = (), seed: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The table [vocabulary, width], and which of its rows were found [vocabulary].

    `sentences` are the ids of this side's training text.
    """
    rows = raw_rows(origin, side, sentences)
    texts = unit_texts(side)
    found = np.linalg.norm(rows, axis=1) > 0
    _report_coverage(origin, side.language, texts, found)
    table = np.zeros((side.vocab_size, width), np.float32)
    table[found] = fit_to_width(rows[found], [texts[i] for i in np.flatnonzero(found)], width, seed)
    return table, found


def unit_texts(side: Side) -> list[str]:
    """Empty for the special tokens, and for bytes that are only part of a character."""
    ids = range(SPECIAL_COUNT, side.vocab_size)
    return [""] * SPECIAL_COUNT + [side.subwords.decode([id_]) for id_ in ids]


def raw_rows(origin: str, side: Side, sentences: Iterable[ArrayLike] = ()) -> np.ndarray:
    """A vector for each unit, at the origin's width: zeros where it has none."""
    texts = unit_texts(side)
    weights: dict[Spelling, float] = {(i,): _OWN_TEXT for i, text in enumerate(texts) if text}
    if side.prefix:  # without spaces, the ids do not show where a word ends
        weights |= dict(_count_words(sentences, texts).most_common(_MAX_WORDS))
    words = ["".join(texts[id_] for id_ in spelling) for spelling in weights]
    vectors = model_vectors(origin, words) if is_model(origin) else _from_file(origin, side, words)
    rows = np.zeros((len(texts), vectors.shape[1]), np.float32)
    for (spelling, weight), vector in zip(weights.items(), unit_rows(vectors), strict=True):
        rows[list(spelling)] += weight * vector
    return unit_rows(rows)


def _count_words(sentences: Iterable[ArrayLike], texts: list[str]) -> Counter[Spelling]:
    """A word is a run of units made of letters. Any other unit is a word by itself."""
    can_go_on = [text.lstrip().isalpha() for text in texts]
    goes_on = [text.isalpha() for text in texts]
    counts: Counter[Spelling] = Counter()
    for sentence in islice(sentences, MAX_SENTENCES):
        ids = np.asarray(sentence).tolist()
        start = 0
        for end in range(1, len(ids) + 1):
            if end == len(ids) or not (can_go_on[ids[end - 1]] and goes_on[ids[end]]):
                if texts[ids[start]]:
                    counts[tuple(ids[start:end])] += 1
                start = end
    return counts


def _from_file(origin: str, side: Side, words: list[str]) -> np.ndarray:
    """A Chinese word that the file lacks is the mean of its characters, which have meanings."""
    words = [word.strip() for word in words]
    parts = [[] if side.prefix or word.isascii() else list(word) for word in words]
    wanted = {*words, *(part for word in parts for part in word)}
    known = read_vectors(Path(origin).expanduser(), wanted, first=0, language=side.language)
    vectors = np.zeros((len(words), known.matrix.shape[1]), np.float32)
    for index, (word, characters) in enumerate(zip(words, parts, strict=True)):
        tried = [word] if known.row(word) is not None else characters
        if rows := [row for row in map(known.row, tried) if row is not None]:
            vectors[index] = known.directions[rows].mean(axis=0)
    return vectors


def _report_coverage(origin: str, language: str, texts: list[str], found: np.ndarray) -> None:
    # Vectors of any language have punctuation, digits and single Latin letters.
    stripped = [text.strip() for text in texts]
    telling = found[[text.isalpha() and len(text.encode()) > 1 for text in stripped]]
    if not (telling.any() if len(telling) else found.any()):
        raise UserError(
            f"{origin} has none of the corpus's {language} words. "
            "Check that vectors.source and vectors.target are for the right languages."
        )
    note = f"{origin} gave vectors to {found.sum():,} of {len(found):,} {language} units."
    if len(telling) and telling.mean() < _LOW_COVERAGE:
        logging.getLogger("nmt").warning(f"{note} Is it for this language?")
    else:
        logging.getLogger("nmt").info(note)
