"""A cache for the innermost loops of encoding."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_MAX_ENTRIES = 50_000
_MAX_KEY_LENGTH = 40


class Memo(dict[str, Value]):
    """`memo[text]` is `compute(text)`, in bounded memory. A hit costs half of `lru_cache`'s."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, text: str) -> Value:
        value = self._compute(text)
        if len(text) <= _MAX_KEY_LENGTH:
            if len(self) >= _MAX_ENTRIES:
                self.clear()
            self[text] = value
        return value
