"""Words as the analyses count them. Needs no segmenter: a hanzi is a word, as it is to BLEU."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from nmt.languages import spaces_words
from nmt.text.alphabets import HANZI, KANA, SOUTHEAST_ASIAN

# A word three times in a row, or a phrase twice. Each character stands for a word.
_REPETITION = re.compile(r"(.)\1\1|(.{2,30})\2", re.DOTALL)
# A loop inside a word, or of punctuation.
_STUTTER = re.compile(r"([^\s\d]{1,8}? ?)\1{7}")
_UNSPACED = HANZI + KANA + SOUTHEAST_ASIAN
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For words, and for words and punctuation."""
    # \w leaves out combining marks, and would cut a Hindi word at each vowel.
    marks = "".join(c for c in map(chr, range(0x2000)) if unicodedata.category(c)[0] == "M")
    letter = f"[^\\W{_UNSPACED}]"
    word = f"[{_UNSPACED}]|{letter}++(?:[{marks}]++{letter}*+|['’]{letter}++)*+"
    return re.compile(word), re.compile(f"{word}|\\S")


def words_of(text: str) -> list[str]:
    """In lower case, and without punctuation."""
    return _patterns()[0].findall(text.lower())


def count_words(text: str) -> Counter[str]:
    """`Counter(words_of(text))`, several times faster on a long text."""
    counts: Counter[str] = Counter()
    for chunk, times in Counter(_UNSPACED_RUN.sub(" ", text).split()).items():
        for word in words_of(chunk):
            counts[word] += times
    codes = np.frombuffer("".join(_UNSPACED_RUN.findall(text)).encode("utf-32-le"), "<u4")
    found, occurrences = np.unique(codes, return_counts=True)
    counts.update(dict(zip(map(chr, found), occurrences.tolist(), strict=True)))
    return counts


def unit_of(language: str) -> str:
    return "word" if spaces_words(language) else "character"


def repeats(text: str) -> bool:
    codes: dict[str, int] = {}
    spelt = "".join([chr(codes.setdefault(word, len(codes))) for word in words_of(text)])
    return bool(_REPETITION.search(spelt) or _STUTTER.search(text))


def best_counts(texts: Sequence[str]) -> Counter[str]:
    """Each word and punctuation mark, as often as the text with the most of it has it."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts |= Counter(_patterns()[1].findall(text))
    return counts


def split_at_differences(text: str, others: Counter[str]) -> list[str]:
    """`text` in stretches, of which every second one is not among `others`.

    Order is ignored, as in BLEU's 1-gram precision, so a clause that only moved is no difference.
    """
    left, cuts, was_missing = dict(others), [0], False
    for token in _patterns()[1].finditer(text):
        left[token[0]] = remaining = left.get(token[0], 0) - 1
        if remaining < 0 and was_missing:
            cuts[-1] = token.end()
        elif remaining < 0:
            cuts += token.span()
        was_missing = remaining < 0
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]
