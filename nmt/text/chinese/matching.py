"""Maximum matching: always take the longest dictionary word, or else one character."""

from typing import Any


def forward(jieba: Any, run: str) -> list[str]:
    lasts = jieba.get_DAG(run)  # from each start to the last character of each word there
    words, start = [], 0
    while start < len(run):
        words.append(run[start : max(lasts[start]) + 1])
        start += len(words[-1])
    return words


def backward(jieba: Any, run: str) -> list[str]:
    earliest_start: dict[int, int] = {}
    for start, lasts in jieba.get_DAG(run).items():
        for last in lasts:
            earliest_start.setdefault(last + 1, start)
    words, end = [], len(run)
    while end:
        words.append(run[earliest_start.get(end, end - 1) : end])
        end -= len(words[-1])
    return words[::-1]


def bidirectional(jieba: Any, run: str) -> list[str]:
    """The reading with fewer words, then with fewer lone characters, and then the backward one."""
    readings = backward(jieba, run), forward(jieba, run)
    return min(readings, key=lambda words: (len(words), sum(len(word) == 1 for word in words)))
