"""Words to ids and back: what every kind of unit in `nmt.text.units` has in common."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Self

from nmt.text.normalize import one_line
from nmt.tokens import SLOTS, SPECIAL_COUNT

SPACE_MARK = "▁"  # how a piece shows a space
SPAN_PIECES = ["<mark>", *(f"<slot{number}>" for number in range(len(SLOTS)))]
BYTE_IDS = range(SPECIAL_COUNT, SPECIAL_COUNT + 256)
# Chinese has more characters than a small vocabulary has entries. The rarest are spelt in bytes,
# which leaves room for the longer entries that shorten every sentence.
MAX_CHARACTER_SHARE = 2 / 3


class Subwords(ABC):
    """The ids are the special tokens, the bytes, and then the entries that were learnt."""

    byte_ids = BYTE_IDS
    unknown_ids: frozenset[int] = frozenset()  # what stands for a word that cannot be written
    spells_out = False  # whether many words take a token for each character
    suffix: str  # of the file that holds `model`

    def __init__(self, model: bytes, entries: list[str]) -> None:
        self.model = model
        self.pieces = [
            *("<pad>", "<unk>", "<s>", "</s>", *SPAN_PIECES),
            *(f"<0x{byte:02X}>" for byte in range(len(BYTE_IDS))),
            *(entry.replace(" ", SPACE_MARK) for entry in entries),
        ]
        self._bytes = [
            *[b""] * SPECIAL_COUNT,
            *(bytes([byte]) for byte in range(len(BYTE_IDS))),
            *(entry.encode() for entry in entries),
        ]

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return type(self), (self.model,)

    @classmethod
    @abstractmethod
    def learn(cls, word_counts: Mapping[str, int], vocab_size: int, min_count: int = 1) -> Self:
        """At most `vocab_size` ids, whatever the corpus: fewer if it has too few words."""

    @abstractmethod
    def encode(self, word: str) -> tuple[int, ...]: ...

    def knows(self, word: str) -> bool:
        """Whether training saw the word often."""
        return len(self.encode(word)) == 1

    def decode(self, ids: Iterable[int]) -> str:
        """A model can make up any bytes, so half characters are dropped, and line breaks too."""
        table = self._bytes
        return one_line(b"".join([table[id_] for id_ in ids]).decode(errors="ignore"))


def in_bytes(text: str) -> list[int]:
    return [BYTE_IDS[byte] for byte in text.encode()]


def commonest(counts: Mapping[str, int], limit: int) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:limit]


def commonest_characters(word_counts: Mapping[str, int], limit: int) -> list[str]:
    counts: Counter[str] = Counter()
    for word, count in word_counts.items():
        for character in word:
            counts[character] += count
    # sentencepiece reserves the first two, and its input cannot hold a tab or a NUL.
    usable = {c: n for c, n in counts.items() if c not in "▁▅" and c.isprintable()}
    return [character for character, _ in commonest(usable, limit)]
