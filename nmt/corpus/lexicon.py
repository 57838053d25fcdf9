"""Term pairs drawn from the training corpus: they stand in for a glossary while a model learns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nmt.corpus.alignment import Alignment, Tokens, align
from nmt.languages import spaces_words
from nmt.text.words import blank_spacy

WordPair = tuple[list[str], list[str]]

# Alignment takes time and memory for each source word times each target word of a pair.
_MAX_CELLS = 3_000_000
_MAX_PHRASE_WORDS = 3
# A word in more than this share of the text is no term, whatever its part of speech.
_MAX_WORD_SHARE = 0.002
_MIN_AGREEMENT = 0.2
_SURE_POSTERIOR = 0.4
_FUNCTION_WORD_POSTERIOR = 0.8
# The segmenter takes `这本书` for `这` and `本书`, but a measure word is no part of a term.
_COUNTED = re.compile("[这那哪每几一两二三四五六七八九十][本首张只条件位个辆杯]")


class Term(NamedTuple):
    source: list[str]  # as the segmenter gives them
    targets: list[list[str]]  # the longest first
    frequency: int


# By first word, the longest first.
Lexicon = dict[str, list[Term]]


class _Side:
    def __init__(self, tokens: Tokens, own: Alignment, language: str) -> None:
        self.words, self.partner = tokens.words, own.partner.tolist()
        self.sentence = tokens.sentence_of_each().tolist()
        self.frequency = np.bincount(tokens.types)[tokens.types]
        self._shortest = 3 if spaces_words(language) else 2
        stop_words = blank_spacy(language).Defaults.stop_words
        plain = {word: word.strip().lower() for word in set(self.words)}
        content = {w for w, text in plain.items() if text.isalpha() and text not in stop_words}
        self.is_content = np.fromiter(map(content.__contains__, self.words), bool)
        self.is_content &= self.frequency <= max(_MAX_WORD_SHARE * len(self.words), 50)
        self._is_content = self.is_content.tolist()
        # A function word counts too if it is sure of its partner: `last` and `night` are `昨晚`.
        is_claim = self.is_content | (own.posterior > _FUNCTION_WORD_POSTERIOR)
        claims = own.partner[is_claim & (own.partner >= 0)]
        self._claims = Counter(claims.tolist())

    def phrase(self, token: int) -> range | None:
        """The token with the neighbours that share its partner. None if others share it too."""
        partner, start, stop = self.partner[token], token, token + 1
        while self._joins(start - 1, partner):
            start -= 1
        while self._joins(stop, partner):
            stop += 1
        return range(start, stop) if stop - start == self._claims[partner] else None

    def _joins(self, token: int, partner: int) -> bool:
        return (
            0 <= token < len(self.words)
            and self._is_content[token]
            and self.partner[token] == partner
        )

    def text(self, tokens: range) -> tuple[str, ...] | None:
        words = tuple(self.words[tokens.start : tokens.stop])
        if len(words) > _MAX_PHRASE_WORDS or len("".join(words).strip()) < self._shortest:
            return None
        return None if _COUNTED.match(self.words[tokens.start - 1][-1] + words[0]) else words


def learn_lexicon(word_pairs: Sequence[WordPair], src: str, tgt: str) -> Lexicon:
    """The content words and short phrases that both directions of alignment agree on."""
    pairs = affordable(word_pairs)
    if not pairs:
        return {}
    tokens = Tokens.of([pair[0] for pair in pairs]), Tokens.of([pair[1] for pair in pairs])
    forward, backward = align(*tokens)
    source, target = _Side(tokens[0], forward, src), _Side(tokens[1], backward, tgt)
    anchors = np.flatnonzero(source.is_content & (forward.partner >= 0))
    partners = forward.partner[anchors]
    anchors = anchors[(backward.partner[partners] == anchors) & target.is_content[partners]]
    sureness = np.minimum(forward.posterior, backward.posterior[forward.partner]).tolist()

    votes: Counter[tuple[tuple[str, ...], tuple[str, ...]]] = Counter()
    frequencies = {}
    for anchor, source_tokens, target_tokens in _phrases(anchors.tolist(), source, target):
        words, translation = source.text(source_tokens), target.text(target_tokens)
        if words and translation:
            # One sighting is enough where words are surely paired off; otherwise it takes two.
            is_sure = sureness[anchor] > _SURE_POSTERIOR and len(words) == len(translation)
            votes[words, translation] += 2 if is_sure else 1
            frequencies[words] = int(
                source.frequency[source_tokens.start : source_tokens.stop].min()
            )

    terms = {words: Term(list(words), [], count) for words, count in frequencies.items()}
    for (words, translation), count in votes.items():
        # A rare word tends to claim its neighbours' translations as well as its own.
        needed = 3 if len(translation) > len(words) else 2
        is_compound = len(words) > 1 and len(translation) > 1
        if count >= needed and (is_compound or count >= _MIN_AGREEMENT * frequencies[words]):
            terms[words].targets.append(list(translation))
    lexicon: Lexicon = {}
    for term in sorted(terms.values(), key=lambda term: -len(term.source)):
        if term.targets:
            term.targets.sort(key=len, reverse=True)
            lexicon.setdefault(term.source[0], []).append(term)
    return lexicon


def affordable(word_pairs: Sequence[WordPair]) -> list[WordPair]:
    """The shortest pairs that fit the budget: they cost least, and align best."""
    cells = np.array([len(source) * len(target) for source, target in word_pairs], np.int64)
    order = np.argsort(cells, kind="stable")
    fitting = order[(np.cumsum(cells[order]) <= _MAX_CELLS) & (cells[order] > 0)]
    return [word_pairs[index] for index in fitting]


def _phrases(
    anchors: list[int], source: _Side, target: _Side
) -> Iterator[tuple[int, range, range]]:
    """Each anchor's phrase, and each two that adjoin on both sides, as in `red wine`."""
    last = None
    for anchor in anchors:
        words, translation = source.phrase(anchor), target.phrase(source.partner[anchor])
        if not words or not translation:
            continue
        yield anchor, words, translation
        if (
            last
            and (last[0].stop, last[1].stop) == (words.start, translation.start)
            and source.sentence[last[0].start] == source.sentence[anchor]
        ):
            yield anchor, range(last[0].start, words.stop), range(last[1].start, translation.stop)
        last = words, translation
