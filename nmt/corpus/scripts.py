"""Which of two languages a text is in, as far as its letters tell."""

import re
from collections.abc import Iterable

from nmt.text.alphabets import LATIN, LETTER, alphabet


class Scripts:
    """Side 0 is the source and side 1 the target."""

    def __init__(self, src: str, tgt: str) -> None:
        self.languages = src, tgt
        # An unlisted language is taken to have whichever letters the other one lacks.
        letters = [
            f"[{ranges}]" if ranges else LETTER.pattern for ranges in map(alphabet, (src, tgt))
        ]
        self.differ = letters[0] != letters[1] and (
            all(map(alphabet, (src, tgt))) or f"[{LATIN}]" not in letters
        )
        self._any = [re.compile(own) for own in letters]
        self._only = [re.compile(f"(?!{letters[1 - side]}){letters[side]}") for side in (0, 1)]
        # Latin words turn up in every language, so they count only where nothing else does.
        self._sides = sorted((0, 1), key=lambda side: alphabet((src, tgt)[side]) in (LATIN, None))

    def side_of(self, text: str) -> int | None:
        if not self.differ:
            return None
        for side in self._sides:
            if self._only[side].search(text):
                return side
        return None

    def fits(self, text: str, side: int) -> bool:
        return self.side_of(text) != 1 - side and bool(self._any[side].search(text))

    def are_reversed(self, pairs: Iterable[tuple[str, str]]) -> bool | None:
        """Whether the target comes first. None if the letters do not tell."""
        votes = [0, 0]
        for first, second in pairs:
            sides = self.side_of(first), self.side_of(second)
            if sides[0] != sides[1]:
                votes[sides[0] == 1 or sides[1] == 0] += 1
        return None if max(votes) <= 2 * min(votes) else votes[1] > votes[0]
