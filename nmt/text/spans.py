"""A stretch of the source that the model does not translate: it only says where the text goes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import Literal, NamedTuple, Protocol, TypeVar

from nmt.tokens import SLOTS


class Span(NamedTuple):
    start: int
    end: int
    targets: tuple[str, ...]  # what may be written for it; the first is used
    kind: Literal["verbatim", "number", "term"]

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, self.targets, self.kind)


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


Found = TypeVar("Found", bound=Stretch)


def assign_slots(are_numbers: Iterable[bool], skipped: int = 0) -> list[int]:
    """Numbers take the slots from the last one down, and other spans from the first one up.

    The decoder then knows what it has just written: a measure word follows a number, not a name.
    """
    slots = cycle(SLOTS[skipped:]), cycle(SLOTS[::-1][skipped:])
    return [next(slots[is_number]) for is_number in are_numbers]


def gaps(spans: Iterable[Span], length: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch around sorted spans, empty ones included."""
    start = 0
    for span in spans:
        yield start, span.start
        start = span.end
    yield start, length


def outside(spans: Iterable[Found], taken: Sequence[Span]) -> list[Found]:
    """Those of the sorted `spans` that overlap none of the sorted `taken`."""
    free = []
    index = 0
    for span in spans:
        while index < len(taken) and taken[index].end <= span.start:
            index += 1
        if index == len(taken) or span.end <= taken[index].start:
            free.append(span)
    return free
