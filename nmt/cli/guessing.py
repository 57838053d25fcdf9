"""Whether text is English or Chinese, for the choice between the shipped models."""

import re
from collections.abc import Iterable

from nmt.text.alphabets import HANZI
from nmt.text.spans import blotted
from nmt.text.verbatim import find_verbatim

_HANZI_RUN = re.compile(f"[{HANZI}]+")
_LETTER = re.compile(r"[^\W\d_]")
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
    text = line.strip()[:_ENOUGH]
    text = blotted(text, find_verbatim(text), " ").strip()
    if not (first := _LETTER.search(text)):
        return None
    if not (runs := _HANZI_RUN.findall(text)):
        return "en"
    chinese = sum(min(len(run), _LONGEST_NAME) for run in runs)
    chinese += 3 * len(_CHINESE_GRAMMAR.findall(text))
    english = 2 * len(_ENGLISH_WORD.findall(text))
    # How a sentence starts and ends says more than its middle.
    chinese += 3 * bool(_HANZI_RUN.match(first[0])) + 2 * (not text[-1].isascii())
    english += 3 * (not _HANZI_RUN.match(first[0])) + 3 * (text[-1] in ".?!")
    return "zh" if chinese > english else "en"
