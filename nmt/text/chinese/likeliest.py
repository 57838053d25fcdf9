"""jieba: the likeliest sequence of dictionary words."""

import copy
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any


def cut(jieba: Any, run: str) -> list[str]:
    """What `jieba.cut(run, HMM=False)` gives, without its searches for letters and punctuation."""
    best: dict[int, tuple[float, int]] = {}  # from a word's start to its score and last character
    jieba.calc(run, jieba.get_DAG(run), best)
    words, start = [], 0
    while start < len(run):
        end = best[start][1] + 1
        words.append(run[start:end])
        start = end
    return words


@cache
def jieba_tokenizer() -> Any:
    with warnings.catch_warnings(action="ignore"):  # its source has invalid escapes
        import jieba

    # `initialize` would print, and unmarshal a cache that anyone can write in the temp folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def tokenizer_with(dictionary: Mapping[str, int | None]) -> Any:
    if not dictionary:
        return jieba_tokenizer()
    tokenizer = copy.copy(jieba_tokenizer())  # other models in this process must not get the words
    tokenizer.FREQ = dict(tokenizer.FREQ)
    # A word with no frequency gets just enough to beat its parts, so those are added first.
    for word in sorted(dictionary, key=lambda word: (dictionary[word] is None, len(word), word)):
        tokenizer.add_word(word, dictionary[word])
    return tokenizer
