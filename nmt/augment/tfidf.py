"""TF-IDF word replacement (Xie et al. 2019): words that say little give way to others like them."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from random import Random

from nmt.augment.words import Words


class TfIdfReplacement:
    def __init__(self, words: Words, rate: float, sentences: Sequence[list[str]]) -> None:
        self._words, self._rate = words, rate
        counts = Counter(chain.from_iterable(sentences))
        holders = Counter(chain.from_iterable(map(set, sentences)))
        self._unseen_idf = math.log(len(sentences) + 1)
        self._idf = {text: math.log(len(sentences) / holders[text]) for text in counts}
        # The words that score highest over the whole corpus are its keywords, and are drawn least.
        scores = [count * self._idf[text] for text, count in counts.items()]
        highest = max(scores, default=0)
        self._vocabulary = list(counts)
        self._cumulative = list(accumulate(highest - score + 1e-9 for score in scores))

    def __call__(self, ids: list[int], rng: Random) -> list[int]:
        sentence = self._words.split(ids)
        texts = list(map(self._words.text, sentence.words))
        scores = dict.fromkeys(texts, 0.0)
        for text in texts:
            scores[text] += self._idf.get(text, self._unseen_idf)
        highest = max(scores.values(), default=0)
        gaps = [highest - scores[text] for text in texts]
        if not any(gaps) or not self._vocabulary:
            return ids
        # On average a word is replaced at the rate; the most informative one never is.
        scale = self._rate * len(gaps) / sum(gaps)
        words = sentence.words.copy()
        for place, gap in enumerate(gaps):
            if rng.random() < gap * scale:
                [text] = rng.choices(self._vocabulary, cum_weights=self._cumulative)
                words[place] = self._words.instead_of(words[place], text) or words[place]
        return sentence.with_words(words)
