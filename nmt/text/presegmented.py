"""Chinese that arrives with a space between every two words.

Subtitles also use spaces, in place of commas. Those carry meaning, and stay.
"""

import re
from collections.abc import Iterable

from nmt.text.alphabets import HANZI, HANZI_RUN

_WIDE = f"{HANZI}\u3001-\u303f！（），：；？～“”‘’·…"
_SPACE_BESIDE_WIDE = re.compile(f"(?<=[{_WIDE}]) | (?=[{_WIDE}])")
_GAP = re.compile(f"(?<=[{HANZI}]) (?=[{HANZI}])")
_DETACHED_PUNCTUATION = re.compile(rf"[{HANZI}] [。，？！、；,?!.](?!\S)")
_ATTACHED_PUNCTUATION = re.compile(f"[{HANZI}][。，？！、；]")
# No clause consists of one of these alone.
_DETACHED_PARTICLE = re.compile(f"(?<=[{HANZI}]) (?:[的了吗嗎们們](?!\\S)|[着把被很] [{HANZI}])")

# Segmented text averages 1.6 hanzi a word, and the clauses of subtitles five.
_MAX_MEAN_WORD_LENGTH = 2.5
_MIN_RUNS_TO_JUDGE_A_CORPUS = 20


def join_words(text: str) -> str:
    return _SPACE_BESIDE_WIDE.sub("", text)


def join_if_segmented(text: str) -> str:
    """Judge one line by itself: its pieces are word-sized, and one of them cannot stand alone."""
    if " " not in text or _ATTACHED_PUNCTUATION.search(text):
        return text
    detached = _DETACHED_PUNCTUATION.search(text) or _DETACHED_PARTICLE.search(text)
    if detached and _are_word_sized(HANZI_RUN.findall(text)):
        return join_words(text)
    return text


def is_segmented(lines: Iterable[str]) -> bool:
    """Judge many lines together, which also settles those with no punctuation or particle."""
    lines = list(lines)
    runs = [run for line in lines for run in HANZI_RUN.findall(line)]
    if len(runs) < _MIN_RUNS_TO_JUDGE_A_CORPUS or not _are_word_sized(runs):
        return False
    return sum(len(_GAP.findall(line)) for line in lines) >= len(lines)


def _are_word_sized(runs: list[str]) -> bool:
    return sum(map(len, runs)) <= _MAX_MEAN_WORD_LENGTH * len(runs)
