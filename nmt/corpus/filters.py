"""Why a cleaned pair is left out of training."""

import re
from enum import IntEnum
from hashlib import blake2b

from nmt.config.data import DataSettings
from nmt.languages import base_language
from nmt.text.alphabets import HANGUL, HANZI, KANA, LETTER, alphabet

# A hanzi says about as much as three letters.
_DENSE_RUN = re.compile(f"[{HANZI}{HANGUL}]+")
_EXTRA_WEIGHT_OF_HANZI = 2
_MAX_LENGTH_RATIO = 3.5
# Added to both lengths, since short sentences vary most: `Hi.` is `你好，很高兴见到你。`
_LENGTH_SLACK = 16

_CODE = re.compile(r"[A-Z0-9 .,!?。，！？-]{1,12}")  # `OK` and `AX-5000` are the same in any script
_NOT_WORD = re.compile(r"\W+")


class Verdict(IntEnum):
    """What becomes of a pair. From EMPTY on, the names are those of the cleaning steps."""

    TRAIN = 0
    DEV = 1
    TEST = 2
    EMPTY = 3
    COPIES = 4
    SCRIPT = 5
    LENGTH_RATIO = 6
    HELD_OUT = 7
    DUPLICATES = 8

    @property
    def label(self) -> str:
        return self.name.lower()


REASONS = {
    Verdict.EMPTY: "a side is empty",
    Verdict.COPIES: "the target is a copy of the source",
    Verdict.SCRIPT: "a side is not in its language's script",
    Verdict.LENGTH_RATIO: "one side is far longer than the other",
    Verdict.HELD_OUT: "the source is in dev or test",
    Verdict.DUPLICATES: "the pair came earlier",
}


class PairFilter:
    """The filters that can judge a pair without seeing the others."""

    def __init__(self, settings: DataSettings) -> None:
        self._steps = settings.clean
        self._scripts = ScriptCheck(settings.src), ScriptCheck(settings.tgt)
        # Within one language, as in correcting grammar, a copy is often the right answer.
        self._translates = base_language(settings.src) != base_language(settings.tgt)

    def __call__(self, source: str, target: str) -> Verdict:
        steps = self._steps
        if steps.empty and not (source.strip() and target.strip()):
            return Verdict.EMPTY
        if steps.copies and self._translates and _is_copy(source, target):
            return Verdict.COPIES
        if steps.script and (self._scripts[0].fails(source) or self._scripts[1].fails(target)):
            return Verdict.SCRIPT
        if steps.length_ratio and _lengths_disagree(source, target):
            return Verdict.LENGTH_RATIO
        return Verdict.TRAIN


class ScriptCheck:
    def __init__(self, language: str) -> None:
        letters = alphabet(language)
        self._own = re.compile(f"[{letters}]") if letters else None
        self._allows_hanzi = letters is None or HANZI in letters

    def fails(self, text: str) -> bool:
        """Names and quotations in another script are fine, as long as the rest is in its own."""
        if self._own is None:
            return False
        if not self._own.search(text):
            return bool(LETTER.search(text)) and not _CODE.fullmatch(text)
        if self._allows_hanzi or text.isascii():
            return False
        return len(re.findall(f"[{HANZI}{KANA}]", text)) > len(self._own.findall(text))


def sentence_key(text: str) -> str:
    """The same for sentences that differ only in case, spacing and punctuation."""
    return _NOT_WORD.sub("", text).casefold() or text


def source_key(source: str) -> int:
    return digest(sentence_key(source))


def digest(text: str) -> int:
    """Unlike `hash`, the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def _is_copy(source: str, target: str) -> bool:
    return sentence_key(source) == sentence_key(target) and bool(LETTER.search(source))


def _lengths_disagree(source: str, target: str) -> bool:
    first, second = _weight(source) + _LENGTH_SLACK, _weight(target) + _LENGTH_SLACK
    return first > _MAX_LENGTH_RATIO * second or second > _MAX_LENGTH_RATIO * first


def _weight(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + _EXTRA_WEIGHT_OF_HANZI * sum(map(len, _DENSE_RUN.findall(text)))
