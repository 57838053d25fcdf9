"""jieba: the likeliest sequence of dictionary words."""

import copy
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any, BinaryIO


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
    tokenizer.FREQ, tokenizer.total = _frequencies(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def _frequencies(file: BinaryIO) -> tuple[dict[str, int], int]:
    """What `gen_pfdict` gives, in half its time: words, prefixes at 0, and the total."""
    with file:
        cells = file.read().decode().split()  # a word, its count and its tag on each line
    words, counts = cells[::3], list(map(int, cells[1::3]))
    frequencies: dict[str, int] = {}
    prefixes = {word[:-1] for word in words}
    while prefixes := prefixes - {""}:
        frequencies |= dict.fromkeys(prefixes, 0)
        prefixes = {prefix[:-1] for prefix in prefixes}
    frequencies.update(zip(words, counts, strict=True))
    return frequencies, sum(counts)


def tokenizer_with(dictionary: Mapping[str, int | None]) -> Any:
    if not dictionary:
        return jieba_tokenizer()
    tokenizer = copy.copy(jieba_tokenizer())  # other models in this process must not get the words
    tokenizer.FREQ = dict(tokenizer.FREQ)
    # A word with no frequency gets just enough to beat its parts, so those are added first.
    for word in sorted(dictionary, key=lambda word: (dictionary[word] is None, len(word), word)):
        tokenizer.add_word(word, dictionary[word])
    return tokenizer
