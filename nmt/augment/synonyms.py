"""Where EDA's synonyms come from: the corpus, WordNet, a vector file or a synonym file."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from nmt.augment.sample import Sample
from nmt.augment.thesaurus import read_groups
from nmt.corpus.alignment import Tokens, align
from nmt.corpus.lexicon import affordable
from nmt.errors import UserError
from nmt.extras import require
from nmt.files.archives import is_zip
from nmt.languages import base_language
from nmt.text.words import blank_spacy
from nmt.vectors.files import is_vector_file, read_vectors

# For a word in lower case, a group for each of its senses. A group may hold the word itself.
Synonyms = dict[str, list[Sequence[str]]]
Senses = Iterator[tuple[str, Sequence[str]]]

# A word means its translation if they are aligned this often, and in this share of its uses.
_MIN_LINKS = 2
_MIN_LINK_SHARE = 0.3
# WordNet and vectors are searched word by word, so only for the commonest.
_MAX_LOOKUPS = 10_000
_NEIGHBOURS = 5


def find_synonyms(origin: str, sample: Sample) -> Synonyms:
    """As in the paper, a stop word gets no synonyms."""
    language = sample.pipeline.source.language
    stop_words = blank_spacy(language).Defaults.stop_words
    counts = Counter(chain.from_iterable(sample.sentences))
    common = [word for word, _ in counts.most_common(_MAX_LOOKUPS) if word not in stop_words]
    if origin == "corpus":
        senses = _of_each_member(_same_translation(sample, stop_words))
    elif origin == "wordnet":
        senses = _from_wordnet(common, language)
    else:
        try:
            senses = _from_file(Path(origin).expanduser(), common, sample)
        except UserError as error:
            # The readers also offer --encoding, which belongs to the corpus.
            raise UserError(re.sub(", or name its encoding .*", ".", str(error))) from error
    synonyms: Synonyms = {}
    for word, group in senses:
        if word not in stop_words and any(other != word for other in group):
            synonyms.setdefault(word, []).append(group)
    if synonyms.keys().isdisjoint(counts):
        logging.getLogger("nmt").warning(
            "No source word has a synonym in %s, so EDA can only swap and delete. Stop words get "
            "none. Name another file with augment.synonyms.",
            "the corpus" if origin == "corpus" else origin,
        )
    return synonyms


def _of_each_member(groups: Iterable[Sequence[str]]) -> Senses:
    return ((word, group) for group in groups for word in group)


def _same_translation(sample: Sample, stop_words: set[str]) -> Iterable[list[str]]:
    pairs = affordable(sample.word_pairs())
    if not pairs:
        return []
    source, target = Tokens.of([pair[0] for pair in pairs]), Tokens.of([pair[1] for pair in pairs])
    forward, backward = align(source, target)
    linked = np.flatnonzero(forward.partner >= 0)
    linked = linked[backward.partner[forward.partner[linked]] == linked]
    if not sample.pipeline.source.prefix:
        # A segmenter's word may be a phrase: `五年` and `五天` both go with `five`, and with more.
        claims = np.bincount(backward.partner[backward.partner >= 0], minlength=len(source.words))
        linked = linked[claims[linked] == 1]
    translations = target.types[forward.partner[linked]].tolist()
    links = Counter(zip((source.words[token] for token in linked), translations, strict=True))
    uses = Counter(source.words)
    groups: dict[int, list[str]] = {}
    for (word, translation), count in links.items():
        if count >= max(_MIN_LINKS, _MIN_LINK_SHARE * uses[word]) and word not in stop_words:
            groups.setdefault(translation, []).append(word)
    return groups.values()


def _from_wordnet(words: list[str], language: str) -> Senses:
    if base_language(language) != "en":
        raise UserError(
            f"augment.synonyms=wordnet is for English, and the source language is {language}. "
            "Use `corpus`, or name a synonym file or a vector file."
        )
    wordnet = require("nltk.corpus", "wordnet", "augment.synonyms=wordnet").wordnet
    try:
        wordnet.ensure_loaded()
    except LookupError as error:
        raise UserError(
            "WordNet's data is not installed. Run: python -m nltk.downloader wordnet"
        ) from error
    for word in words:
        # Senses come commonest first, and the later ones would mostly be wrong for a sentence.
        for sense in {sense.pos(): sense for sense in reversed(wordnet.synsets(word))}.values():
            yield word, [name.replace("_", " ").lower() for name in sense.lemma_names()]


def _from_file(path: Path, words: list[str], sample: Sample) -> Senses:
    if not path.exists():
        raise UserError(
            f"augment.synonyms: {path} does not exist. Give `corpus`, `wordnet`, a synonym file "
            "or a vector file."
        )
    settings = sample.pipeline.settings
    if is_zip(path) or not is_vector_file(path):
        return _of_each_member(read_groups(path, settings.src, settings.tgt))
    # Neighbours are sought among the corpus's words: a big file's nearest are mostly misspellings.
    vectors = read_vectors(path, wanted=words, first=0, language=settings.src)
    found = vectors.nearest(words, _NEIGHBOURS)
    return (
        (word, [other.lower() for other, _ in nearest])
        for word, nearest in zip(words, found, strict=True)
    )
