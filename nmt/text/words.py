"""Text to words, with `nmt.text.chinese` for Chinese and spaCy for the languages that use spaces.

Nothing is lost: the words concatenate to the text, and a space belongs to the word after it.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from nmt.extras import hidden
from nmt.languages import base_language, is_chinese, spaces_words
from nmt.text import english
from nmt.text.alphabets import HANZI, HANZI_RUN, KANA, SOUTHEAST_ASIAN, SPACED_LETTER
from nmt.text.chinese import BY_DICTIONARY, Cutter, Dictionary, make_cutter
from nmt.text.chinese.dictionary import WordFinder
from nmt.text.memo import Memo

# Both libraries are quadratic in the length of what they are handed, so a run is bounded.
_MAX_RUN = 64
_RUN = re.compile(
    rf"( ?)(?:([{HANZI}]{{1,{_MAX_RUN}}})"
    rf"|([{KANA}{SOUTHEAST_ASIAN}]{{1,{_MAX_RUN}}}"
    rf"|{SPACED_LETTER}{{1,{_MAX_RUN}}}|\.{{2,6}}|……|——|.))",
    re.DOTALL,
)
# spaCy remembers every string that it has seen, so an endless pipe needs a fresh one now and then.
_CALLS_PER_TOKENIZER = 200_000


class Segmenter:
    """Splits a text at spaces into chunks, and each distinct chunk, once, into words."""

    def __init__(
        self,
        language: str,
        exceptions: Sequence[str] | None = None,
        method: str = "jieba",
        dictionary: Dictionary | None = None,
    ) -> None:
        """`exceptions` are those of an earlier segmenter; with them, spaCy is seldom needed.

        `method` and `dictionary` are for Chinese.
        """
        self.language = language
        self.method = method
        self.dictionary = dictionary or {}
        self._exceptions = None if exceptions is None else english.read_exceptions(exceptions)
        self._is_spaced = spaces_words(language)
        self._is_english = base_language(language) == "en"
        self._is_chinese = is_chinese(language)
        self._chunk_words = Memo(self.words_after_space)
        self._tokenizer: Any = None
        self._calls = 0

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        exceptions = None if self._exceptions is None else self.exceptions
        return Segmenter, (self.language, exceptions, self.method, self.dictionary)

    def __call__(self, text: str) -> list[str]:
        if not self._is_spaced:
            if self._finder:
                return list(self._finder.split(text, self._split_runs))
            return self._split_runs(text)
        words = [word for chunk in text.split(" ") for word in self._chunk_words[chunk]]
        # No space came before the first chunk.
        words[:1] = [words[0][1:]] if words[0] != " " else []
        return words

    def true_words(self, words: list[str]) -> list[str]:
        """The same list, unless its items are whole clauses: terms can be learnt only in words."""
        if self.method != "none" or not self._is_chinese:
            return words
        return [part for word in words for part in self._with_jieba(word)]

    @cached_property
    def _with_jieba(self) -> "Segmenter":
        return Segmenter(self.language, dictionary=self.dictionary)

    @cached_property
    def _cut(self) -> Cutter:
        """Made on first use, so that training from prepared data needs no segmenter."""
        return make_cutter(self.method, self.dictionary)

    @cached_property
    def _finder(self) -> WordFinder | None:
        """For the user's words that `_cut` cannot weigh. It sees only hanzi, so never `T恤`."""
        is_weighed = HANZI_RUN.fullmatch if self.method in BY_DICTIONARY else lambda word: False
        words = [word for word, n in self.dictionary.items() if n != 0 and not is_weighed(word)]
        return WordFinder(words) if words else None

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
                words += self._cut(hanzi)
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
    with hidden("torch"):
        import spacy
    return spacy


def blank_spacy(language: str) -> Any:
    """spaCy's rules for the language, or its multilingual ones where those need a download."""
    spacy = import_spacy()
    try:
        return spacy.blank(base_language(language))
    except (ImportError, AttributeError):
        return spacy.blank("xx")
