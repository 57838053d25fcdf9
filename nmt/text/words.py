"""Text to words, with jieba for Chinese and spaCy for the languages that use spaces.

Nothing is lost: the words concatenate to the text, and a space belongs to the word after it.
"""

import re
import sys
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

from nmt.languages import base_language, is_chinese, spaces_words
from nmt.text import english
from nmt.text.alphabets import HANZI, KANA
from nmt.text.memo import Memo

# Both libraries are quadratic in the length of what they are handed, so a run is bounded.
_MAX_RUN = 64
# Thai, Lao, Burmese and Khmer, whose vowel signs are not word characters to `re`.
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_RUN = re.compile(
    rf"( ?)(?:([{HANZI}]{{1,{_MAX_RUN}}})"
    rf"|([{KANA}{_SOUTHEAST_ASIAN}]{{1,{_MAX_RUN}}}"
    rf"|[^\W{HANZI}{KANA}]{{1,{_MAX_RUN}}}|\.{{2,6}}|……|——|.))",
    re.DOTALL,
)
# spaCy remembers every string that it has seen, so an endless pipe needs a fresh one now and then.
_CALLS_PER_TOKENIZER = 200_000


class Segmenter:
    """Splits a text at spaces into chunks, and each distinct chunk, once, into words."""

    def __init__(self, language: str, exceptions: Sequence[str] | None = None) -> None:
        """`exceptions` are those of an earlier segmenter; with them, spaCy is seldom needed."""
        self.language = language
        self._exceptions = None if exceptions is None else english.read_exceptions(exceptions)
        self._is_spaced = spaces_words(language)
        self._is_english = base_language(language) == "en"
        self._is_chinese = is_chinese(language)
        self._chunk_words = Memo(self.words_after_space)
        self._tokenizer: Any = None
        self._calls = 0

    def __reduce__(self) -> tuple[type, tuple[str, list[str] | None]]:
        return Segmenter, (self.language, None if self._exceptions is None else self.exceptions)

    def __call__(self, text: str) -> list[str]:
        if not self._is_spaced:
            return self._split_runs(text)
        words = [word for chunk in text.split(" ") for word in self._chunk_words[chunk]]
        # No space came before the first chunk.
        words[:1] = [words[0][1:]] if words[0] != " " else []
        return words

    def words_after_space(self, chunk: str) -> Sequence[str]:
        """The words of `" " + chunk`, in a language that uses spaces."""
        if not chunk or len(chunk) > _MAX_RUN:
            return self._split_runs(" " + chunk)
        words = english.split_plain(chunk, self._english_exceptions()) if self._is_english else None
        first, *rest = words or self.split_with_spacy(chunk)
        return (" " + first, *rest)

    def split_with_spacy(self, chunk: str) -> list[str]:
        return [token.text for token in self._spacy_tokenizer()(chunk)]

    @property
    def exceptions(self) -> list[str]:
        """spaCy's special cases for English, such as `do n't`, to store with a model."""
        return list(map(" ".join, self._english_exceptions().values())) if self._is_english else []

    def _english_exceptions(self) -> english.Exceptions:
        if self._exceptions is None:
            self._exceptions = english.read_exceptions(_special_cases())
        return self._exceptions

    def _spacy_tokenizer(self) -> Any:
        if self._calls % _CALLS_PER_TOKENIZER == 0:
            self._tokenizer = blank_spacy(self.language).tokenizer
            self._tokenizer.vocab.lex_attr_getters = {}  # shapes and norms: slow, and not needed
        self._calls += 1
        return self._tokenizer

    def _split_runs(self, text: str) -> list[str]:
        words: list[str] = []
        for space, hanzi, other in _RUN.findall(text):
            if len(hanzi) > 1 and self._is_chinese:
                first = len(words)
                words += cut_hanzi(hanzi)
                words[first] = space + words[first]
            else:
                words.append(space + hanzi + other)
        return words


@cache
def _special_cases() -> list[str]:
    tokenizer = blank_spacy("en").tokenizer
    cases = sorted(case for case in tokenizer.rules if not case.isspace())
    return [" ".join(token.text for token in tokenizer(case)) for case in cases]


def import_spacy() -> Any:
    # spaCy imports torch if it can, which costs a second and 200 MB in every worker process.
    hide_torch = "torch" not in sys.modules
    if hide_torch:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        import spacy
    finally:
        if hide_torch:
            del sys.modules["torch"]
    return spacy


def blank_spacy(language: str) -> Any:
    """spaCy's rules for the language, or its multilingual ones where those need a download."""
    spacy = import_spacy()
    try:
        return spacy.blank(base_language(language))
    except (ImportError, AttributeError):
        return spacy.blank("xx")


def cut_hanzi(run: str) -> list[str]:
    """What `cut(run, HMM=False)` gives, without its searches for letters and punctuation."""
    jieba = jieba_tokenizer()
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
