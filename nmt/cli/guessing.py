"""Whether text is English, Chinese or neither, for the choice between the shipped models."""

import re
import unicodedata
from collections.abc import Iterable

from nmt.text.alphabets import HANZI, HANZI_RUN, LATIN, LETTER
from nmt.text.spans import blotted
from nmt.text.verbatim import find_verbatim

_LATIN_RUN = re.compile(f"[{LATIN}]+")
_THIRD_SCRIPT = re.compile(rf"[^\W\d_{HANZI}{LATIN}]")
# Chinese sentences are full of these, and the names that English quotes have none.
_CHINESE_GRAMMAR = re.compile("[的了是我你他她它们們吗嗎呢吧不在这這那请請把被很，。！？；]")
# Capitalised words are names, which Chinese quotes too. It also sets no space around a word.
_ENGLISH_WORD = re.compile(rf"(?:^[A-Z](?![A-Z])|(?<![\w'’./-])[a-z]|\bI\b)[a-z'’]*+(?![{HANZI}])")
_LONGEST_NAME = 3
# A long line says no more than its start does.
_ENOUGH = 1000


def guess_language(lines: Iterable[str]) -> str | None:
    """That of most of the text, in which a hanzi counts as three letters. None without words."""
    sizes: dict[str | None, int] = {}
    for line in lines:
        if language := language_of_line(line):
            sizes[language] = sizes.get(language, 0) + len(line.encode(errors="replace"))
    return max(sizes, key=sizes.__getitem__, default=None)


def language_of_line(line: str) -> str | None:
    """Text with no hanzi is English. In mixed text, the language that has the grammar wins."""
    text = _prose(line)
    if not (first := LETTER.search(text)):
        return None
    if not (runs := HANZI_RUN.findall(text)):
        return "en"
    chinese = sum(min(len(run), _LONGEST_NAME) for run in runs)
    chinese += 3 * len(_CHINESE_GRAMMAR.findall(text))
    english = 2 * len(_ENGLISH_WORD.findall(text))
    # How a sentence starts and ends says more than its middle.
    chinese += 3 * bool(HANZI_RUN.match(first[0])) + 2 * (not text[-1].isascii())
    english += 3 * (not HANZI_RUN.match(first[0])) + 3 * (text[-1] in ".?!")
    return "zh" if chinese > english else "en"


def is_third_language(line: str) -> bool:
    """Whether it is written in a script such as kana or Cyrillic, and does not only quote one."""
    if line.isascii() or not _THIRD_SCRIPT.search(line):
        return False
    text = unicodedata.normalize("NFKC", _prose(line))  # full-width Latin is Latin
    # Japanese may have three hanzi for each kana. A single letter is a symbol, or part of a face.
    ours = sum(map(len, HANZI_RUN.findall(text))) / 3 + 2 * len(_LATIN_RUN.findall(text))
    return len(_THIRD_SCRIPT.findall(text)) > max(ours, 1)


def _prose(line: str) -> str:
    """Its start, without links, paths and code."""
    text = line.strip()[:_ENOUGH]
    return blotted(text, find_verbatim(text), " ").strip()
