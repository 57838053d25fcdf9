"""Words to subword ids and back, with sentencepiece's byte-pair encoding."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from nmt.text.normalize import one_line
from nmt.tokens import BOS, EOS, PAD, SLOTS, SPECIAL_COUNT, UNK

_SPACE_MARK = "▁"  # sentencepiece's spelling of a space
_BYTE_COUNT = 256
# Chinese has more characters than a small vocabulary has entries. The rarest are spelt in bytes,
# which leaves room for the merges that shorten every sentence.
_MAX_CHARACTER_SHARE = 2 / 3
# Rarer words than these decide no merge, and would make learning slow.
_MAX_WORDS = 200_000


class Subwords:
    byte_ids = range(SPECIAL_COUNT, SPECIAL_COUNT + _BYTE_COUNT)

    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = processor = SentencePieceProcessor(model_proto=model)
        self.pieces: list[str] = processor.id_to_piece(list(range(len(processor))))
        if processor.piece_to_id("<0x00>") != self.byte_ids[0]:
            raise ValueError("the vocabulary lacks the special tokens")
        merged = self.pieces[self.byte_ids.stop :]
        self._bytes = [
            *[b""] * SPECIAL_COUNT,
            *(bytes([byte]) for byte in range(_BYTE_COUNT)),
            *(piece.replace(_SPACE_MARK, " ").encode() for piece in merged),
        ]

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Subwords, (self.model,)

    def encode(self, word: str) -> tuple[int, ...]:
        if _SPACE_MARK not in word:
            return tuple(self._processor.encode(word))
        # A literal mark is spelt in bytes, or it would come back as a space.
        mark = [self.byte_ids[byte] for byte in _SPACE_MARK.encode()]
        ids = [id_ for part in word.split(_SPACE_MARK) for id_ in (*mark, *self.encode(part))]
        return tuple(ids[len(mark) :])

    def decode(self, ids: Iterable[int]) -> str:
        """A model can make up any bytes, so half characters are dropped, and line breaks too."""
        table = self._bytes
        return one_line(b"".join([table[id_] for id_ in ids]).decode(errors="ignore"))


def learn_subwords(word_counts: Mapping[str, int], vocab_size: int) -> Subwords:
    """At most `vocab_size` entries, whatever the corpus: fewer if it has too few words."""
    room = vocab_size - SPECIAL_COUNT - _BYTE_COUNT
    fragments = _without_rare_characters(word_counts, int(room * _MAX_CHARACTER_SHARE))
    fragments[" "] += 1  # the space must have an entry, even in a corpus that has none
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(f"{text}\t{count}" for text, count in _commonest(fragments, _MAX_WORDS)),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=vocab_size,
        hard_vocab_limit=False,
        character_coverage=1.0,
        byte_fallback=True,
        # The text is already clean and in words; these would each lose some of it.
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        split_by_unicode_script=False,
        pad_id=PAD,
        unk_id=UNK,
        bos_id=BOS,
        eos_id=EOS,
        control_symbols=["<mark>", *(f"<slot{number}>" for number in range(len(SLOTS)))],
        num_threads=1,
        minloglevel=2,
    )
    return Subwords(model.getvalue())


def _without_rare_characters(word_counts: Mapping[str, int], limit: int) -> Counter[str]:
    """The counts of what is left of the words between characters that get no entry."""
    characters: Counter[str] = Counter()
    for word, count in word_counts.items():
        for character in word:
            characters[character] += count
    # sentencepiece reserves the first two, and its input cannot hold a tab or a NUL.
    usable = {c: n for c, n in characters.items() if c not in "▁▅" and c.isprintable()}
    kept = "".join(character for character, _ in _commonest(usable, limit))
    runs = re.compile(f"[ {re.escape(kept)}]+")
    fragments: Counter[str] = Counter()
    for word, count in word_counts.items():
        for fragment in runs.findall(word):
            fragments[fragment] += count
    return fragments


def _commonest(counts: Mapping[str, int], limit: int) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:limit]
