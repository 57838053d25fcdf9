"""Parts of words that sentencepiece learns."""

import io
import re
from collections import Counter
from collections.abc import Mapping
from typing import Self

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from nmt.text.subwords import (
    BYTE_IDS,
    MAX_CHARACTER_SHARE,
    SPACE_MARK,
    SPAN_PIECES,
    Subwords,
    commonest,
    commonest_characters,
    in_bytes,
)
from nmt.tokens import BOS, EOS, PAD, UNK

# Rarer words than these decide no piece, and would make learning slow.
_MAX_WORDS = 200_000


class _Learnt(Subwords):
    suffix = "spm"
    model_type: str

    def __init__(self, model: bytes) -> None:
        self._processor = processor = SentencePieceProcessor(model_proto=model)
        if processor.piece_to_id("<0x00>") != BYTE_IDS[0]:
            raise ValueError("the vocabulary lacks the special tokens")
        pieces = processor.id_to_piece(list(range(BYTE_IDS.stop, len(processor))))
        super().__init__(model, [piece.replace(SPACE_MARK, " ") for piece in pieces])

    def encode(self, word: str) -> tuple[int, ...]:
        if SPACE_MARK not in word:
            return tuple(self._processor.encode(word))
        # A literal mark is spelt in bytes, or it would come back as a space.
        mark = in_bytes(SPACE_MARK)
        ids = [id_ for part in word.split(SPACE_MARK) for id_ in (*mark, *self.encode(part))]
        return tuple(ids[len(mark) :])

    @classmethod
    def learn(cls, word_counts: Mapping[str, int], vocab_size: int, min_count: int = 1) -> Self:
        room = vocab_size - BYTE_IDS.stop
        fragments = _without_rare_characters(word_counts, int(room * MAX_CHARACTER_SHARE))
        fragments[" "] += 1  # the space must have an entry, even in a corpus that has none
        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(f"{text}\t{n}" for text, n in commonest(fragments, _MAX_WORDS)),
            input_format="tsv",
            model_writer=model,
            model_type=cls.model_type,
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
            control_symbols=SPAN_PIECES,
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue())


class Bpe(_Learnt):
    """Merges the commonest neighbours, again and again (Sennrich et al. 2016)."""

    model_type = "bpe"


class Unigram(_Learnt):
    """Splits a word into its likeliest pieces under a unigram model (Kudo 2018)."""

    model_type = "unigram"


def _without_rare_characters(word_counts: Mapping[str, int], limit: int) -> Counter[str]:
    """The counts of what is left of the words between characters that get no entry."""
    kept = "".join(commonest_characters(word_counts, limit))
    runs = re.compile(f"[ {re.escape(kept)}]+")
    fragments: Counter[str] = Counter()
    for word, count in word_counts.items():
        for fragment in runs.findall(word):
            fragments[fragment] += count
    return fragments
