"""BPE-dropout (Provilkov et al. 2020): the same text, in smaller pieces.

sentencepiece's own sampling cannot be repeated in another process, so merges are undone here.
"""

from itertools import pairwise
from random import Random

from nmt.text.subwords import Subwords
from nmt.tokens import MARK, SLOTS


class BpeDropout:
    """Each merge fails at the rate, and with it the merges that build on it."""

    def __init__(self, subwords: Subwords, rate: float) -> None:
        first = subwords.byte_ids.stop
        ids = {piece: id_ for id_, piece in enumerate(subwords.pieces[first:], first)}
        self._halves: dict[int, tuple[int, int]] = {}
        self._survival = [1.0] * len(subwords.pieces)
        for piece, id_ in ids.items():
            if halves := _last_merge(piece, ids):
                self._halves[id_] = halves
                self._survival[id_] = (1 - rate) ** (len(piece) - 1)

    def __call__(self, ids: list[int], rng: Random) -> list[int]:
        survival, random = self._survival, rng.random
        pieces: list[int] = []
        is_protected = False
        for id_ in ids:
            if MARK <= id_ < SLOTS.stop:
                is_protected = id_ == MARK
            if is_protected or random() < survival[id_]:
                pieces.append(id_)
            else:
                pieces += self._broken(id_, rng)
        return pieces

    def _broken(self, id_: int, rng: Random) -> list[int]:
        """The pieces of `id_`, given that a merge of it fails. One draw a token is so enough."""
        survival = self._survival
        if id_ not in self._halves:
            return [id_]
        left, right = self._halves[id_]
        draw = rng.uniform(survival[id_], 1)
        if draw >= survival[left]:
            return self._broken(left, rng) + self([right], rng)
        if draw >= survival[left] * survival[right]:
            return [left, *self._broken(right, rng)]
        return [left, right]


def _last_merge(piece: str, ids: dict[str, int]) -> tuple[int, int] | None:
    """Replays BPE on the piece's characters. Of two merges, the earlier has the lower id."""
    parts = list(piece)
    while len(parts) > 2:
        merges = [(ids[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in ids]
        if not merges:
            return None
        _, at = min(merges)
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return (ids[parts[0]], ids[parts[1]]) if len(parts) == 2 else None
