"""Parts of words that sentencepiece learns."""

import io
import random
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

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
_MAX_RUNNING_WORDS = 1_000_000
_WORDS_PER_LINE = 10  # sentencepiece skips a line of over 4,192 bytes
_WORD_BREAK = "\ue000"  # not printable, and so in no word that is learnt from


class _Learnt(Subwords):
    suffix = "spm"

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
            **cls._method(commonest(fragments, _MAX_WORDS)),
            model_writer=model,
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

    @staticmethod
    @abstractmethod
    def _method(counts: list[tuple[str, int]]) -> dict[str, Any]:
        """The trainer's options that name the algorithm and give it the words."""


class Bpe(_Learnt):
    """Merges the commonest neighbours, again and again (Sennrich et al. 2016)."""

    @staticmethod
    def _method(counts: list[tuple[str, int]]) -> dict[str, Any]:
        lines = (f"{word}\t{count}" for word, count in counts)
        return {"model_type": "bpe", "input_format": "tsv", "sentence_iterator": lines}


class Unigram(_Learnt):
    """Splits a word into its likeliest pieces under a unigram model (Kudo 2018)."""

    @staticmethod
    def _method(counts: list[tuple[str, int]]) -> dict[str, Any]:
        """Its candidates are repeats in running text: from a list, it would miss even `that`."""
        scale = min(_MAX_RUNNING_WORDS / sum(count for _, count in counts), 1)
        words = [word for word, count in counts for _ in range(max(round(count * scale), 1))]
        random.Random(0).shuffle(words)
        starts = range(0, len(words), _WORDS_PER_LINE)
        return {
            "model_type": "unigram",
            "pretokenization_delimiter": _WORD_BREAK,
            "sentence_iterator": (
                _WORD_BREAK.join(words[at : at + _WORDS_PER_LINE]) for at in starts
            ),
        }


def _without_rare_characters(word_counts: Mapping[str, int], limit: int) -> Counter[str]:
    """The counts of what is left of the words between characters that get no entry."""
    kept = "".join(commonest_characters(word_counts, limit))
    runs = re.compile(f"[ {re.escape(kept)}]+")
    fragments: Counter[str] = Counter()
    for word, count in word_counts.items():
        for fragment in runs.findall(word):
            fragments[fragment] += count
    return fragments
