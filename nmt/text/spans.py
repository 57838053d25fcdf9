"""A stretch of the source that the model does not translate: it only says where the text goes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from operator import attrgetter
from typing import Literal, NamedTuple, Protocol, TypeVar

from nmt.tokens import SLOTS

# A count is a bare number. An amount is whole in itself, like a noun: `$5`, `50%`, a time, a date.
Kind = Literal["verbatim", "count", "amount", "term"]


class Span(NamedTuple):
    start: int
    end: int
    targets: tuple[str, ...]  # what may be written for it; the first is used
    kind: Kind

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, self.targets, self.kind)


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


Found = TypeVar("Found", bound=Stretch)


def assign_slots(are_counts: Iterable[bool], skipped: int = 0) -> list[int]:
    """Counts take the slots from the last one down, and other spans from the first one up.

    The decoder then knows what it has just written: a measure word follows a count, not a name.
    """
    slots = cycle(SLOTS[skipped:]), cycle(SLOTS[::-1][skipped:])
    return [next(slots[is_count]) for is_count in are_counts]


def not_cutting(found: Iterable[Found], wholes: Iterable[Stretch]) -> list[Found]:
    """Those that neither start nor end inside one of the `wholes`."""
    inner = {at for whole in wholes for at in range(whole.start + 1, whole.end)}
    return [each for each in found if each.start not in inner and each.end not in inner]


def gaps(spans: Iterable[Span], length: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch around sorted spans, empty ones included."""
    start = 0
    for span in spans:
        yield start, span.start
        start = span.end
    yield start, length


def blotted(text: str, spans: Sequence[Span], blot: str) -> str:
    """The text with `blot` for each character of the sorted spans."""
    parts = [text[start:end] for start, end in gaps(spans, len(text))]
    blots = [blot * (span.end - span.start) for span in spans]
    return "".join(part + covered for part, covered in zip(parts, [*blots, ""], strict=True))


def outside(spans: Iterable[Found], taken: Sequence[Stretch]) -> list[Found]:
    """Those of the sorted `spans` that overlap none of the sorted `taken`."""
    free = []
    index = 0
    for span in spans:
        while index < len(taken) and taken[index].end <= span.start:
            index += 1
        if index == len(taken) or span.end <= taken[index].start:
            free.append(span)
    return free


def overlaid(upper: list[Found], lower: list[Found]) -> list[Found]:
    """Two sorted lists as one. Where they overlap, the `upper` wins."""
    if not lower:
        return upper
    return sorted(upper + outside(lower, upper), key=attrgetter("start"))
